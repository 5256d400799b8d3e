const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  client = new LanguageClient(
    "tenon",
    "Tenon",
    { command: workspace.getConfiguration("tenon").get("path"), args: ["lsp"] },
    {
      documentSelector: [{ language: "tenon" }],
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{*.tenon,tenon.toml}") },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
