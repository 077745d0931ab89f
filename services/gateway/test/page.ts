// A shop's chat page, which chat.browser.test.ts bundles and serves from an origin of its own.
import { DefaultChatTransport, readUIMessageStream, type UIMessageChunk } from 'ai';

declare const api: string;
declare const document: { body: { textContent: string } };

const transport = new DefaultChatTransport({
  api,
  headers: async () => ({ Authorization: `Bearer ${await (await fetch('/token')).text()}` }),
});

async function show(opening: Promise<ReadableStream<UIMessageChunk> | null>) {
  try {
    const stream = await opening;
    if (!stream) document.body.textContent = 'Nothing to resume';
    else
      for await (const { parts } of readUIMessageStream({ stream, terminateOnError: true }))
        document.body.textContent = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  } catch (error) {
    document.body.textContent = String(error);
  }
}

const say = (text: string) =>
  void show(
    transport.sendMessages({
      chatId: 'chat-1',
      trigger: 'submit-message',
      messageId: undefined,
      abortSignal: undefined,
      messages: [{ id: crypto.randomUUID(), role: 'user', parts: [{ type: 'text', text }] }],
    }),
  );

Object.assign(globalThis, { say });
void show(transport.reconnectToStream({ chatId: 'chat-1' }));
