// Builds the .vsix with the server inside. Arguments, such as --target, go to vsce.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { buildSync } from "esbuild";

function buildServer() {
  const args = ["build", "--release", "--locked", "--bin=spec-lint", "--message-format=json-render-diagnostics"];
  const options = { cwd: "../..", encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity };
  const messages = execFileSync("cargo", args, options).trim().split("\n");
  return messages.map((line) => JSON.parse(line)).findLast((message) => message.executable).executable;
}

const given = process.env.SPEC_LINT_BINARY;
// npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD.
const binary = given ? path.resolve(process.env.INIT_CWD ?? ".", given) : buildServer();
const bundled = path.join("server", binary.endsWith(".exe") ? "spec-lint.exe" : "spec-lint");
rmSync("server", { recursive: true, force: true });
mkdirSync("server");
copyFileSync(binary, bundled);
chmodSync(bundled, 0o755);

buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const vsce = createRequire(import.meta.url).resolve("@vscode/vsce/vsce");
const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license"];
execFileSync(process.execPath, [vsce, "package", ...flags, ...process.argv.slice(2)], { stdio: "inherit" });
