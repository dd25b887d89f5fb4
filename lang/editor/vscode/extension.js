// Starts `relc lsp` for Rel files.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const command = vscode.workspace.getConfiguration("rel").get("path", "relc");
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.rel");
  context.subscriptions.push(fileEvents);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rel" }));
  const options = { documentSelector, synchronize: { fileEvents } };
  client = new LanguageClient("rel", "Rel", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    client = undefined;
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Put relc on the PATH, or set rel.path.`);
  }
}

/** @returns {Promise<void>} */
async function deactivate() {
  await client?.stop();
}

module.exports = { activate, deactivate };
