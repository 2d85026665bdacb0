// Prints [file, name] for each name that the TypeScript compiler says the given files export.

const ts = require("typescript");

const files = process.argv.slice(2);
const program = ts.createProgram(files, { noResolve: true, noLib: true, types: [] });
const checker = program.getTypeChecker();

/**
 * A default export goes by its own name where it has one.
 * @param {import("typescript").Symbol} symbol
 */
function nameOf(symbol) {
  const declaration = symbol.declarations?.[0];
  if (symbol.name !== "default" || !declaration) return symbol.name;
  const local = ts.isExportSpecifier(declaration) ? declaration.propertyName : undefined;
  return (local ?? ts.getNameOfDeclaration(declaration))?.getText() ?? "default";
}

const pairs = files.flatMap((file) => {
  const source = program.getSourceFile(file);
  const moduleSymbol = source && checker.getSymbolAtLocation(source);
  return moduleSymbol ? checker.getExportsOfModule(moduleSymbol).map((symbol) => [file, nameOf(symbol)]) : [];
});
console.log(JSON.stringify(pairs));
