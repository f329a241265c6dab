// Runs one `magesnap lsp` for the first shop of the workspace. All features are the server's.

import { homedir } from "node:os";
import { basename, dirname } from "node:path";

import { commands, type ExtensionContext, type LogOutputChannel, Uri, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findProgram, findShop } from "./find";

/** By name, since VS Code has no language for `.graphqls` or `.csv`. */
const FILES = "**/*.{xml,php,phtml,js,html,graphqls,csv}";

let client: LanguageClient | undefined;
/** Restarts wait for each other, so that two servers never run at once. */
let restarting: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("magesnap", { log: true });
  const restart = (): void => {
    restarting = restarting
      .then(stop)
      .then(() => start(log))
      .catch(complain);
  };
  context.subscriptions.push(
    log,
    commands.registerCommand("magesnap.restart", restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("magesnap")) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return restarting.then(stop);
}

async function start(log: LogOutputChannel): Promise<void> {
  const shop = firstShop();
  if (!shop) {
    log.info("No folder of the workspace lies in a Magento shop, or just above one.");
    return;
  }
  const settings = workspace.getConfiguration("magesnap");
  // VS Code withholds an untrusted workspace's value: see `restrictedConfigurations`.
  const command = findProgram(settings.get("path", ""), process.env.PATH ?? "", homedir(), trustedFolders(shop));
  const args = settings.get<boolean>("poll") ? ["lsp", "--poll"] : ["lsp"];
  log.info(`Starting ${command} for ${shop}`);
  client = new LanguageClient(
    "magesnap",
    // From outside the shop, no relative entry of a search path leads to one of its files.
    { command, args, options: { cwd: dirname(command) } },
    {
      documentSelector: [{ scheme: "file", pattern: FILES }],
      workspaceFolder: { uri: Uri.file(shop), name: basename(shop), index: 0 },
      outputChannel: log,
    },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

function openFolders(): string[] {
  return (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

function firstShop(): string | undefined {
  return openFolders()
    .map(findShop)
    .find((shop) => shop !== undefined);
}

/** Trust in a folder covers a shop just below it, but not one around it. */
function trustedFolders(shop: string): string[] {
  const open = workspace.isTrusted ? openFolders() : [];
  return open.includes(dirname(shop)) ? [shop, ...open] : open;
}

/** Does not wait for the answer, which would hold up the next restart. */
function complain(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  void window.showErrorMessage(message, "Open Settings").then((choice) => {
    if (choice) void commands.executeCommand("workbench.action.openSettings", "magesnap.path");
  });
}
