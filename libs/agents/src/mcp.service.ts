import type { CallToolResult } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Caller } from '@metaledger/catalog';
import { errorReply, Mount } from '@metaledger/http';
import { LiveCatalog } from '@metaledger/ledger';
import { type Logger, LOGGER } from '@metaledger/platform';
import { type Agent, asAgent } from './agent';
import { brief } from './findings';
import { clipped, pageOfLists } from './pages';
import { ReadingTools } from './reading-tools';
import type { Input, ToolName } from './tools';
import { WritingTools } from './writing-tools';

type Handlers = { [Name in ToolName]: (agent: Agent, input: Input<Name>) => object | Promise<object> };

const ONLY_LIVE = 'Without "change", a read shows only what is live.';

/** Answers MCP requests. It keeps nothing between them, so any node can take any of them. */
@Injectable()
export class McpService {
  private readonly handlers: Handlers;

  constructor(
    private readonly reading: ReadingTools,
    writing: WritingTools,
    private readonly live: LiveCatalog,
    private readonly mount: Mount,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {
    this.handlers = {
      search_items: reading.search.bind(reading),
      get_item: reading.item.bind(reading),
      get_schema: reading.schema.bind(reading),
      get_references: reading.references.bind(reading),
      get_diagnostics: reading.diagnostics.bind(reading),
      review_change: reading.review.bind(reading),
      open_change: writing.open.bind(writing),
      save_item: writing.save.bind(writing),
      patch_item: writing.patch.bind(writing),
      delete_item: writing.delete.bind(writing),
      rename: writing.rename.bind(writing),
    };
  }

  async answer(caller: Caller, scope: Agent['scope'], request: Request, parsedBody: unknown): Promise<Response> {
    // The SDK is loaded on first use, so that a node with no agents does not pay for it.
    const { answerOverHttp } = await import('./tool-server.js');
    const agent = {
      caller: asAgent(caller),
      scope,
      consoleUrl: `${new URL(request.url).origin}${this.mount.path}/console`,
    };
    return answerOverHttp((name, input) => this.call(agent, name, input), request, parsedBody);
  }

  private async call(agent: Agent, name: ToolName, input: Record<string, unknown>): Promise<CallToolResult> {
    try {
      // The agent's last edit may have gone to another node, and it has no way to say so.
      if ('change' in input) await this.live.sync();
      const result = await Promise.resolve(this.handlers[name](agent, input as never));
      return { content: asText(await this.reading.located(agent, result, input.change as string | undefined)) };
    } catch (error) {
      const { requestId } = agent.scope;
      const { code, message, issues, renamedTo } = errorReply(error, requestId, agent.caller).body;
      if (code === 'INTERNAL_ERROR')
        this.logger.error({ requestId, name, stack: (error as Error).stack }, 'tool failed');
      const { findings, nextOffset } = pageOfLists({ findings: issues.map(brief) });
      const omitted = typeof nextOffset === 'number' ? issues.length - nextOffset : undefined;
      const hint = code === 'RESOURCE_NOT_FOUND' && !('change' in input) ? ONLY_LIVE : undefined;
      return {
        isError: true,
        content: asText({ code, message: clipped(message), hint, renamedTo, findings, omitted }),
      };
    }
  }
}

const asText = (value: object): CallToolResult['content'] => [{ type: 'text', text: JSON.stringify(value) }];
