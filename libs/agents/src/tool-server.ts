import { type CallToolResult, createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import { VERSION } from '@metaledger/platform';
import { INSTRUCTIONS, type ToolName, TOOLS } from './tools';

/** It is given input that fits the tool's schema. */
type CallTool = (name: ToolName, input: Record<string, unknown>) => Promise<CallToolResult>;

export function toolServer(call: CallTool): McpServer {
  const server = new McpServer(
    { name: 'metaledger', version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const name of Object.keys(TOOLS) as ToolName[]) {
    const inputSchema: z.ZodObject = TOOLS[name].inputSchema;
    server.registerTool(name, { ...TOOLS[name], inputSchema }, (input) => call(name, input));
  }
  return server;
}

/** The tools never change, so there is nothing to subscribe to, and every response ends. */
export const answerOverHttp = (call: CallTool, request: Request, parsedBody: unknown): Promise<Response> =>
  createMcpHandler(() => toolServer(call), { maxSubscriptions: 0 }).fetch(request, { parsedBody });
