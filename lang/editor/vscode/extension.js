// Starts `relc lsp` for Rel files.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  // Only the user's own settings can name the program, so a folder that is not trusted cannot.
  const command = vscode.workspace.getConfiguration("rel").get("path", "relc");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rel" }));
  client = new LanguageClient("rel", "Rel", { command, args: ["lsp"] }, { documentSelector });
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
