//! Python modules: packages, relative imports and `src` layouts.

use super::{Resolver, Target};
use crate::extract::Import;
use crate::model::{Dir, Entry};
use crate::path::RepoPath;

const STANDARD_LIBRARY: &str = "__future__ __main__ _thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect \
builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser contextlib contextvars copy \
copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp \
fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr imp importlib inspect io \
ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nntplib nt ntpath \
numbers opcode operator optparse os pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile \
pyclbr pydoc queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib socket \
socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios \
textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings \
wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

impl<'a> Resolver<'a> {
    pub(super) fn python(&self, dir: &'a Dir, import: &Import) -> Vec<Target<'a>> {
        let dotted = import.spec.trim_start_matches('.');
        let top = dotted.split('.').next().unwrap_or_default();
        let base = match import.spec.len() - dotted.len() {
            0 if STANDARD_LIBRARY.split(' ').any(|name| name == top) => return vec![Target::Standard],
            0 => match self.python_root(dir, top) {
                None => return vec![Target::External(top.to_owned())],
                root => root,
            },
            dots => dir.path.ancestors().nth(dots - 1),
        };
        let Some(module) = base.map(|base| base.join(&dotted.replace('.', "/"))) else {
            return vec![Target::Unresolved];
        };
        // In `from a import b`, b is a submodule if there is one, and a name in a otherwise.
        let named = |name: &str| {
            self.python_module(&module.join(name)).or_else(|| self.python_module(&module)).into()
        };
        match &import.names[..] {
            [] => vec![named("")],
            names => names.iter().map(|imported| named(&imported.name)).collect(),
        }
    }

    /// The file of the module or package at `path`.
    pub fn python_module(&self, path: &RepoPath) -> Option<&'a Entry> {
        let with =
            |ending: &str| self.layout.entry(format!("{}{ending}", path.as_str()).trim_start_matches('/'));
        ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].into_iter().find_map(with)
    }

    /// The directory on the import path that has `top`: one above `dir` that is no package, or
    /// its `src` or `lib`.
    fn python_root(&self, dir: &'a Dir, top: &str) -> Option<RepoPath> {
        let outside = self
            .layout
            .ancestors(dir)
            .filter(|above| above.path.is_root() || self.layout.file(above, "__init__.py").is_none());
        let roots: Vec<RepoPath> =
            outside.flat_map(|above| ["", "src", "lib"].map(|below| above.path.join(below))).collect();
        let is_namespace = |root: &&RepoPath| {
            self.layout.dir(root.join(top).as_str()).is_some_and(|dir| {
                self.layout.subtree(dir).iter().any(|entry| entry.path().extension() == "py")
            })
        };
        roots
            .iter()
            .find(|root| self.python_module(&root.join(top)).is_some())
            .or_else(|| roots.iter().find(is_namespace))
            .cloned()
    }
}
