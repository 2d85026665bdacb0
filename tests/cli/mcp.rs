//! The MCP server, spoken to line by line. An official client checks it too, in CI.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{BINARY, Repo};

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    id: u64,
}

impl Client {
    fn start(repo: &Repo) -> Self {
        let mut server =
            repo.command(BINARY).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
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

    fn finish(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn the_instructions_and_tools_fit_a_clients_caps() {
    let repo = Repo::new();
    let mut client = Client::start(&repo);
    let hello = client.initialize();
    let instructions = hello["result"]["instructions"].as_str().unwrap();
    assert!(instructions.contains("Tier 0") && instructions.len() <= 2000);
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    assert!(tools.as_array().unwrap().len() <= 8);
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
fn a_long_answer_is_cut_and_says_so() {
    let repo = Repo::new();
    repo.write("big.py", (0..4000).map(|n| format!("def function_number_{n}(): pass\n")).collect::<String>());
    let text = repo.ok(&["mcp", "call", "read_pair", r#"{"path": "big.py"}"#]);
    assert!(text.len() < 50_000 && text.ends_with("… (cut to fit)\n"));
}
