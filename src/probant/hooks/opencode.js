// probant's plugin for opencode: written by `probant hook install opencode`, removed by `uninstall`.
import { execFile } from "node:child_process"

const COMMAND = ["probant", "hook"]
const TIMEOUT_MS = 600_000
// opencode cannot tell a report from a remark made before a tool call. A remark that was sent back
// does not use up the turn's one block, but no turn is ever sent back more often than this.
const MOST_OBJECTIONS = 3

const ask = (payload, cwd) =>
  new Promise((resolve, reject) => {
    const child = execFile(COMMAND[0], COMMAND.slice(1), { cwd, timeout: TIMEOUT_MS }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    )
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })

const callsTools = (message) => message?.parts.some((part) => part.type === "tool")
const isFromUser = ({ info, parts }) => info.role === "user" && parts.some((part) => !part.synthetic)

export const Probant = async ({ client, directory }) => {
  const sentBack = new Map()

  const gather = async (id, sessions) => {
    const [info, messages] = await Promise.all([
      client.session.get({ path: { id } }),
      client.session.messages({ path: { id } }),
    ])
    sessions[id] = { info: info.data, messages: messages.data ?? [] }
    for (const part of sessions[id].messages.flatMap((message) => message.parts)) {
      const child = part.tool === "task" && part.state?.metadata?.sessionId
      if (child && !sessions[child]) await gather(child, sessions)
    }
    return sessions
  }

  const warn = async (message) => {
    if (process.argv.includes("run")) console.error(message)
    await client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  const check = async ({ sessionID, messageID }, text) => {
    const sessions = await gather(sessionID, {})
    const { messages } = sessions[sessionID]
    const named = (id) => messages.find(({ info }) => info.id === id)
    const prompt = messages.findLast(isFromUser)?.info
    const earlier = sentBack.get(prompt?.id) ?? []
    if (callsTools(named(messageID)) || named(messageID)?.info.summary === true) return
    if (earlier.length >= MOST_OBJECTIONS || earlier.some((id) => !callsTools(named(id)))) return

    const payload = { session_id: sessionID, last_assistant_message: text, opencode_sessions: sessions }
    const answer = JSON.parse((await ask(payload, directory)) || "{}")
    if (answer.systemMessage) await warn(answer.systemMessage)
    if (answer.decision !== "block") return
    sentBack.set(prompt?.id, [...earlier, messageID])
    // A message that is left waiting makes opencode take another turn.
    const parts = [{ type: "text", text: answer.reason, synthetic: true }]
    const body = { noReply: true, agent: prompt?.agent, model: prompt?.model, variant: prompt?.model?.variant, parts }
    await client.session.prompt({ path: { id: sessionID }, body })
    await warn(answer.reason)
  }

  return {
    // The only hook that opencode waits for as a reply ends.
    "experimental.text.complete": (input, output) =>
      check(input, output.text).catch((error) => warn(`probant: ${error.message}`)),
  }
}
