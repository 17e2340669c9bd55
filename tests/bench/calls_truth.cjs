// Prints, for each top-level function, class and method under FOLDER, the files that call it,
// according to the TypeScript checker. Usage: node calls_truth.cjs TYPESCRIPT_PACKAGE FOLDER
const path = require("node:path");
const [, , typescript, folder] = process.argv;
const ts = require(path.resolve(typescript));

const files = ts.sys.readDirectory(path.resolve(folder), [".ts", ".tsx"]);
const program = ts.createProgram(files, {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  types: [],
});
const checker = program.getTypeChecker();
const sources = files.map((file) => program.getSourceFile(file));
const relative = (source) => path.relative(folder, source.fileName).replaceAll(path.sep, "/");

const rows = new Map();
const rowOfDeclaration = new Map();

function declare(node, name, kind) {
  const id = `${relative(node.getSourceFile())}::${name}`;
  if (!rows.has(id)) rows.set(id, { id, kind, callers: new Set() });
  rowOfDeclaration.set(node, rows.get(id));
}

for (const statement of sources.flatMap((source) => source.statements)) {
  if (ts.isFunctionDeclaration(statement) && statement.name) {
    declare(statement, statement.name.text, "function");
  } else if (ts.isClassDeclaration(statement) && statement.name) {
    declare(statement, statement.name.text, "class");
    for (const method of statement.members.filter(ts.isMethodDeclaration)) {
      declare(method, `${statement.name.text}.${method.name.getText()}`, "method");
    }
  }
}

function calledSymbol(callee) {
  while (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) {
    callee = callee.expression;
  }
  const symbol = checker.getSymbolAtLocation(callee);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    for (const declaration of calledSymbol(node.expression)?.declarations ?? []) {
      rowOfDeclaration.get(declaration)?.callers.add(relative(node.getSourceFile()));
    }
  }
  ts.forEachChild(node, visit);
}

sources.forEach(visit);
for (const row of rows.values()) {
  console.log(JSON.stringify({ ...row, callers: [...row.callers].sort() }));
}
