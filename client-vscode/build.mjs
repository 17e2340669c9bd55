// Bundles the extension and the scripts of its two web views into dist/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, outdir: "dist", logLevel: "warning" };

const { metafile } = await build({
  ...shared,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
await build({
  ...shared,
  entryPoints: ["src/webview/search.ts", "src/webview/report.ts"],
  target: "es2022",
});

// The bundle holds other people's code, so their licences travel with it.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  ),
);
const licences = [...packages].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/licences.txt", [readFileSync("../LICENSE", "utf8"), ...licences].join("\n\n"));
