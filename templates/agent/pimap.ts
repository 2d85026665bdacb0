// Gives pi this repository's Tier 0 context and pimap's tools. Without pimap it does nothing.
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";

interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: ToolDefinition["parameters"];
}

const TIMEOUT_MS = 120_000;

export default async function pimap(pi: ExtensionAPI): Promise<void> {
  async function run(args: string[], cwd?: string, signal?: AbortSignal): Promise<string> {
    const result = await pi.exec("pimap", args, { cwd, signal, timeout: TIMEOUT_MS });
    if (result.code !== 0 || result.killed) {
      throw new Error(result.stderr.trim() || "pimap did not finish");
    }
    return result.stdout;
  }

  const listing = await run(["mcp", "tools", "--json"]).catch(() => undefined);
  if (!listing) return;

  for (const tool of (JSON.parse(listing) as { tools: Tool[] }).tools) {
    pi.registerTool({
      name: `pimap_${tool.name}`,
      label: tool.title,
      description: tool.description,
      promptSnippet: tool.title,
      parameters: tool.inputSchema,
      async execute(_id, params, signal, _onUpdate, ctx) {
        const text = await run(["mcp", "call", tool.name, JSON.stringify(params)], ctx.cwd, signal);
        return { content: [{ type: "text", text }], details: {} };
      },
    });
  }

  pi.on("before_agent_start", async (event, ctx) => {
    // As a section of its own, unchanged text leaves the provider's prompt cache intact.
    const context = await run(["context"], ctx.cwd).catch(() => undefined);
    if (context) event.systemPromptOptions.sections.pimap = context;
  });
}
