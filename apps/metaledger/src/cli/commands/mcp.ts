import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toolServer } from '@metaledger/agents/tool-server';
import { VERSION } from '@metaledger/platform/files/package-files';
import { addressOf, connect, type ServerOptions } from '../server';

/** Passes each call on to the server's `/mcp`, so it has the token's roles, and outlives a restart of the server. */
export async function mcp(options: ServerOptions): Promise<void> {
  const server = connect(options);
  // A wrong address or token is found now, by the person who sets this up, and not later by the agent.
  await server.get('/me');
  const { organization } = options;
  const headers = {
    authorization: `Bearer ${addressOf(options).token}`,
    ...(organization !== undefined && { 'x-organization-id': organization }),
  };
  const call = async (name: string, input: Record<string, unknown>): Promise<CallToolResult> => {
    const client = new Client({ name: 'metaledger', version: VERSION });
    try {
      const requestInit = { headers, redirect: 'error' } as const;
      await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }));
      return await client.callTool({ name, arguments: input });
    } catch (error) {
      const text = `${server.url}/mcp gave no result, so an edit may or may not have been made: ${(error as Error).message}`;
      return { isError: true, content: [{ type: 'text', text }] };
    } finally {
      await client.close();
    }
  };
  serveStdio(() => toolServer(call));
}
