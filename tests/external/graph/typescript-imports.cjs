// Prints, as one JSON pair a line, each import that TypeScript resolves to a file of the repository
// in the current directory. It first links local packages into node_modules, so run it in a copy.

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const files = execFileSync("git", ["ls-files", "-z"], { encoding: "utf8", maxBuffer: 1 << 28 }).split("\0");
const tracked = new Set(files);

function linkLocalPackages() {
  const manifests = files.filter((file) => path.basename(file) === "package.json");
  const packages = manifests.map((file) => ({ dir: path.dirname(file), json: ts.readConfigFile(file, ts.sys.readFile).config }));
  for (const { dir, json } of packages) {
    for (const [name, version] of Object.entries({ ...json.dependencies, ...json.devDependencies })) {
      const [scheme, rest] = version.split(":");
      const member = packages.find((other) => other.json.name === name)?.dir;
      const home = { workspace: member, file: path.join(dir, rest ?? ""), link: path.join(dir, rest ?? "") }[scheme];
      const link = path.join(dir, "node_modules", name);
      if (!home || fs.existsSync(link)) continue;
      fs.mkdirSync(path.dirname(link), { recursive: true });
      fs.symlinkSync(path.resolve(home), link);
    }
  }
}

const optionsByConfig = new Map();

function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  if (!optionsByConfig.has(config)) {
    const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const own = config ? ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options : {};
    const { Bundler } = ts.ModuleResolutionKind;
    optionsByConfig.set(config, { ...own, allowJs: true, module: ts.ModuleKind.ESNext, moduleResolution: Bundler });
  }
  return optionsByConfig.get(config);
}

linkLocalPackages();
for (const file of files.filter((name) => /\.[cm]?[jt]sx?$/.test(name) && !fs.lstatSync(name).isSymbolicLink())) {
  const absolute = path.resolve(file);
  for (const { fileName } of ts.preProcessFile(ts.sys.readFile(file), true, true).importedFiles) {
    // A bundler's query, as in `./a.js?worker`, means nothing to TypeScript.
    const { resolvedModule } = ts.resolveModuleName(fileName.split("?")[0], absolute, optionsFor(absolute), ts.sys);
    const end = resolvedModule && path.relative(".", resolvedModule.resolvedFileName);
    if (end && tracked.has(end)) console.log(JSON.stringify([file, end]));
  }
}
