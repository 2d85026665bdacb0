//! The MCP server, spoken to line by line. An official client checks it too, in CI.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::hooks::script;
use crate::support::{BINARY, Repo};

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    id: u64,
}

impl Client {
    fn start(repo: &Repo) -> Self {
        Self::start_as(repo.command(BINARY))
    }

    fn start_as(mut pimap: Command) -> Self {
        let mut server = pimap.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(server.stdout.take().unwrap()), server, id: 0 }
    }

    fn initialize(&mut self) -> Value {
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        let reply = self.ask("initialize", hello);
        self.send(br#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        reply
    }

    fn send(&mut self, line: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params})
                .to_string()
                .as_bytes(),
        );
        let mut replies =
            (&mut self.replies).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == self.id).unwrap()
    }

    /// The tool's text, as `Err` if it reported a failure.
    fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let result = &self.ask("tools/call", json!({"name": name, "arguments": arguments}))["result"];
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    /// Sends a call without waiting for its answer.
    fn post(&mut self, id: &str, name: &str, arguments: Value) {
        let params = json!({"name": name, "arguments": arguments});
        self.send(
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
                .to_string()
                .as_bytes(),
        );
    }

    fn next_reply(&mut self) -> Value {
        serde_json::from_str(&(&mut self.replies).lines().next().unwrap().unwrap()).unwrap()
    }

    /// Closes the input, and returns the replies that were still to come.
    fn finish(mut self) -> Vec<Value> {
        drop(self.server.stdin.take());
        let replies =
            self.replies.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
        assert!(self.server.wait().unwrap().success());
        replies
    }
}

#[test]
fn the_instructions_and_tools_fit_a_clients_caps() {
    let repo = Repo::new();
    let mut client = Client::start(&repo);
    let hello = client.initialize();
    let instructions = hello["result"]["instructions"].as_str().unwrap();
    assert!(instructions.contains("`show`") && instructions.len() <= 2000);
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    assert!(tools[0]["name"] == "show" && tools[0]["_meta"]["anthropic/alwaysLoad"] == true);
    assert_snapshot!(serde_json::to_string_pretty(&tools).unwrap());
    client.finish();
}

#[test]
fn tools_give_the_commands_answers_and_see_edits() {
    let repo = Repo::fixture("shop").mapped();
    let mut client = Client::start(&repo);
    client.initialize();
    assert_eq!(client.call("find", json!({"text": "discount"})).unwrap(), repo.ok(&["find", "discount"]));
    assert_eq!(client.call("tree", json!({"path": "src"})).unwrap(), repo.ok(&["tree", "src"]));
    assert_eq!(client.call("activity", json!({})).unwrap(), repo.ok(&["activity", "--plain"]));
    let users = client.call("query", json!({"kind": "consumers", "target": "Money"}));
    assert_eq!(users.unwrap(), repo.ok(&["query", "consumers", "Money"]));
    assert!(client.call("memory", json!({})).unwrap().contains("pimap mem init"));
    assert!(
        client.call("read_pair", json!({"path": "web/public"})).unwrap().starts_with("web/public: folded")
    );

    repo.edit("src/pay/mod.rs", "fn charge", "fn bill");
    assert!(
        client
            .call("read_pair", json!({"path": repo.root.join("src/pay"), "part": "map"}))
            .unwrap()
            .contains("fn `bill`")
    );
    assert!(client.call("validate", json!({})).unwrap().contains("stale-content"));
    assert!(
        client
            .call("patch", json!({"mode": "small"}))
            .unwrap()
            .starts_with("patchMode: small (export change")
    );
    assert_eq!(client.call("validate", json!({"fix": true})).unwrap(), "pairs are up to date\n");
    client.finish();
}

#[test]
fn bad_calls_and_garbage_leave_the_server_running() {
    let repo = Repo::fixture("shop");
    let mut client = Client::start(&repo);
    let garbage: [&[u8]; 6] = [
        b"",
        b"nonsense",
        b"\xff\xfe\0",
        b"[1]",
        br#"{"jsonrpc": "2.0", "method": "x"}"#,
        br#"{"jsonrpc": "2.0", "id": 99, "result": {}}"#,
    ];
    garbage.iter().for_each(|line| client.send(line));
    client.initialize();
    garbage.iter().for_each(|line| client.send(line));
    for (tool, arguments, complaint) in [
        ("find", json!({}), "missing field `text`"),
        ("find", json!({"text": "a", "limit": -1}), "invalid value"),
        ("patch", json!({"mode": "huge"}), "unknown variant"),
        ("read_pair", json!({"path": "../home"}), "outside the repository"),
        ("query", json!({"kind": "deps", "target": "../a"}), "outside the repository"),
        ("tree", json!({"path": "/etc"}), "outside the repository"),
        ("patch", json!({"paths": ["src/../.."]}), "outside the repository"),
    ] {
        assert!(client.call(tool, arguments).unwrap_err().contains(complaint), "{complaint}");
    }
    assert_eq!(client.ask("tools/call", json!({"name": "nope"}))["error"]["code"], -32602);
    assert!(client.call("read_pair", json!({})).unwrap().starts_with("# . (index)\n\ndir: .\n"));
    client.finish();
}

#[test]
fn every_request_gets_a_reply_with_its_id_if_that_can_be_read() {
    let repo = Repo::with(&[("upload.py", "")]);
    let mut client = Client::start(&repo);
    client.initialize();
    let find = |text: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{{"name":"find","arguments":{{"text":{text}}}}}}}"#
        )
    };
    client.send(find(r#""upload \ud83d""#).as_bytes());
    assert!(client.next_reply()["result"]["content"][0]["text"].as_str().unwrap().contains("upload.py"));
    assert!(repo.ok(&["mcp", "call", "find", r#"{"text": "upload \ud83d"}"#]).contains("upload.py"));
    for (line, id, code) in [
        ("nonsense".into(), Value::Null, -32700),
        (find("\"never closed"), json!(7), -32700),
        (find(&"[".repeat(500)), json!(7), -32700),
        (find(&" ".repeat(17 << 20)), json!(7), -32600),
        (r#"{"id":"a"}"#.into(), json!("a"), -32600),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#.into(), Value::Null, -32600),
        ("[1]".into(), Value::Null, -32600),
    ] {
        client.send(line.as_bytes());
        let reply = client.next_reply();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{line:.80}");
    }
    assert_eq!(client.finish(), [Value::Null; 0]);
}

#[test]
fn calls_wait_their_turn_and_a_cancelled_one_never_runs() {
    let repo = Repo::with(&[("a.py", "")]).mapped();
    repo.write("b.py", "");
    // An unknown revision makes pimap ask git, and this one answers when it is told to.
    script(
        &repo,
        "../home/bin/git",
        "#!/bin/sh\nuntil [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.05; done\nexit 1\n",
    );
    let mut pimap = repo.command(BINARY);
    pimap.env("PATH", format!("{}/bin:{}", repo.home.display(), std::env::var("PATH").unwrap()));
    let mut client = Client::start_as(pimap);
    client.initialize();
    for id in ["slow 1", "slow 2"] {
        client.post(id, "query", json!({"kind": "impact", "since": "unknown"}));
    }
    client.post("kept", "memory", json!({}));
    let waiting: Vec<String> = (3..1024).map(|n| format!("patch {n}")).collect();
    for id in &waiting {
        client.post(id, "patch", json!({}));
    }
    client.post("one too many", "patch", json!({}));
    let refusal = client.next_reply();
    assert!(refusal["id"] == "one too many" && refusal["error"].is_object(), "{refusal}");
    for id in &waiting {
        let cancel =
            json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
        client.send(cancel.to_string().as_bytes());
    }
    client.ask("ping", json!({}));

    repo.write("../home/go", "");
    let mut answered: Vec<String> =
        client.finish().iter().map(|reply| reply["id"].as_str().unwrap().into()).collect();
    answered.sort();
    assert_eq!(answered, ["kept", "slow 1", "slow 2"]);
    assert_eq!(repo.status(), "?? b.py\n");
}

#[test]
fn a_token_in_a_stored_page_does_not_reach_the_client() {
    let (repo, token) = (Repo::new(), format!("ghp_{}", "a1B2".repeat(9)));
    repo.write(".claude-memory/architecture_cache.md", format!("Deploy with {token} today.\n"));
    let mut client = Client::start(&repo);
    client.initialize();
    let answer = client.call("memory", json!({})).unwrap();
    assert!(answer.contains("Deploy with") && !answer.contains(&token), "{answer}");
    client.finish();
}

#[test]
fn a_long_answer_is_cut_and_says_so() {
    let repo = Repo::new();
    repo.write("big.py", (0..4000).map(|n| format!("def function_number_{n}(): pass\n")).collect::<String>());
    let text = repo.ok(&["mcp", "call", "read_pair", r#"{"path": "big.py"}"#]);
    assert!(text.chars().count() < 24_000 && text.ends_with("… (cut to fit)\n"));
}

#[test]
fn a_call_can_follow_the_agent_to_another_worktree_and_nowhere_else() {
    let repo = Repo::with(&[("a.py", ""), (".gitignore", "trees/\n")]).mapped();
    for tree in ["trees/next", "trees/gone"] {
        repo.git(&["worktree", "add", "-q", tree]);
    }
    repo.write("trees/next/lib/b.py", "");
    let mut client = Client::start(&repo);
    client.initialize();
    let at_home = client.call("validate", json!({})).unwrap();
    assert!(
        at_home.starts_with("pairs are up to date\nnote: this is about") && at_home.contains("`worktree`")
    );
    client.call("validate", json!({"fix": true, "worktree": repo.root.join("trees/next/lib")})).unwrap();
    assert!(repo.has("trees/next/lib/.pi-map.md") && repo.status().is_empty());

    repo.remove("trees/gone");
    for other in ["trees/gone", "trees/nested", "../home/other"] {
        repo.git(&["init", "-q", other]);
    }
    repo.write("../home/unlisted/.git", repo.read("trees/next/.git"));
    for other in ["trees/gone", "trees/nested", "../home/other", "../home/unlisted", "../home", "missing"] {
        let refusal = client.call("tree", json!({"worktree": other})).unwrap_err();
        assert!(refusal.contains("is not a worktree of this repository"), "{refusal}");
    }
    client.finish();
}

#[test]
fn show_gives_source_verbatim_and_a_miss_is_no_error() {
    let repo = Repo::with(&[("greet.py", "def greet():\n    return \"🦀\"\n")]);
    let mut client = Client::start(&repo);
    client.initialize();
    let shown = client.call("show", json!({"targets": ["greet"]})).unwrap();
    assert!(shown == repo.ok(&["show", "greet"]) && shown.contains('🦀'), "{shown}");
    assert!(client.call("show", json!({"targets": ["greets"]})).unwrap().contains("greets"));
    assert!(client.call("show", json!({"task": "thanks"})).unwrap().starts_with("nothing matches"));
    assert!(client.call("show", json!({})).unwrap_err().contains("`targets`, `grep` or `task`"));

    repo.edit("greet.py", "greet()", "greet(name)");
    assert_eq!(client.call("review", json!({"base": "HEAD"})).unwrap(), repo.ok(&["review", "HEAD"]));
    client.finish();
}

#[test]
fn an_agent_can_list_what_needs_describing_and_store_its_sentences() {
    let repo = Repo::fixture("shop").mapped();
    let mut client = Client::start(&repo);
    client.initialize();
    let listed = client.call("summarize", json!({"paths": ["src"], "limit": 2})).unwrap();
    assert_eq!(listed, repo.ok(&["summarize", "src", "--next", "2"]));
    let line = r#"{"path": "src/pay", "summary": "Takes the money for an order."}"#;
    assert!(client.call("summarize", json!({"apply": format!("{line}\nnonsense")})).is_err());
    assert_eq!(repo.status(), "");
    client.call("summarize", json!({"apply": line})).unwrap();
    assert_eq!(repo.section("src/pay/.pi-map.md", "role"), "Takes the money for an order.");
    client.finish();
}
