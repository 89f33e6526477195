// Prints the rows of archls-truth from the TypeScript compiler, for the project of ROOT/tsconfig.json.
// The package `typescript` must be on NODE_PATH.
const path = require('node:path');
const ts = require('typescript');

const root = process.argv[2];
const settings = ts.getParsedCommandLineOfConfigFile(path.join(root, 'tsconfig.json'), {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic: fail });
const program = ts.createProgram(settings.fileNames, settings.options);
const checker = program.getTypeChecker();
const files = program.getSourceFiles().filter((file) => !pathOf(file).startsWith('..') && !/node_modules|\.json$/.test(file.fileName));
const rows = new Set();
/** The row's fields for each declaration that counts. */
const declared = new Map();

function fail(diagnostic) {
  throw new Error(ts.flattenDiagnosticMessageText(diagnostic.messageText, '\n'));
}

function pathOf(node) {
  return path.relative(root, node.getSourceFile().fileName);
}

function declare(node, kind) {
  if (node.name && (ts.isIdentifier(node.name) || ts.isPrivateIdentifier(node.name))) {
    const line = node.getSourceFile().getLineAndCharacterOfPosition(node.name.getStart()).line + 1;
    declared.set(node, `${pathOf(node)}\t${line}\t${node.name.text}`);
    rows.add(`declares\t${kind}\t${declared.get(node)}`);
  }
}

function declareMembers(members) {
  for (const member of members ?? []) {
    if (ts.isConstructorDeclaration(member)) {
      member.parameters.filter((parameter) => ts.isParameterPropertyDeclaration(parameter, member)).forEach((field) => declare(field, 'field'));
    } else {
      declare(member, ts.isFunctionLike(member) ? 'method' : 'field');
    }
  }
}

function declareAll(statements) {
  for (const node of statements ?? []) {
    if (ts.isFunctionDeclaration(node)) {
      declare(node, 'function');
    } else if (ts.isVariableStatement(node)) {
      node.declarationList.declarations.forEach((one) => declare(one, one.initializer && ts.isFunctionLike(one.initializer) ? 'function' : 'variable'));
    } else if (ts.isModuleDeclaration(node)) {
      declareAll(node.body?.statements);
    } else if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node) || ts.isTypeAliasDeclaration(node)) {
      declare(node, 'type');
      declareMembers(node.members ?? (ts.isTypeLiteralNode(node.type) ? node.type.members : []));
    }
  }
}

function add(relation, symbol, user) {
  const meant = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  for (const declaration of meant?.declarations ?? []) {
    if (declared.has(declaration) && declaration.name !== user) {
      rows.add(`${relation}\t${declared.get(declaration)}\t${pathOf(user)}`);
    }
  }
}

/** As in the compiler's own search for references, a key of a literal uses the member of the type that is expected there. */
function addKey(name, literal) {
  const expected = checker.getContextualType(literal)?.getNonNullableType();
  for (const type of expected?.isUnion() ? expected.types : [expected]) {
    add('uses', type?.getProperty(name.text), name);
  }
}

function addUses(name) {
  const { parent } = name;
  if (parent.name === name && (ts.isObjectLiteralExpression(parent.parent) || ts.isJsxAttribute(parent))) {
    addKey(name, parent.parent);
    add('uses', checker.getShorthandAssignmentValueSymbol(parent), name);
  } else if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name) {
    add('uses', checker.getTypeAtLocation(parent.parent).getNonNullableType().getProperty(name.text), name);
  } else if (!declared.has(parent) || parent.name !== name) {
    add('uses', checker.getSymbolAtLocation(name), name);
  }
}

function supertypesOf(node, found = new Set()) {
  for (const written of node.heritageClauses?.flatMap((clause) => clause.types) ?? []) {
    const type = checker.getTypeAtLocation(written);
    for (const declaration of (type.aliasSymbol ?? type.symbol)?.declarations ?? []) {
      if (!found.has(declaration)) {
        supertypesOf(declaration, found.add(declaration));
      }
    }
  }
  return found;
}

function addSupertypes(node) {
  for (const supertype of supertypesOf(node)) {
    add('implements', supertype.symbol, node);
    for (const member of supertype.members ?? []) {
      if (member.name && node.members.some((own) => own.name?.text === member.name.text)) {
        add('implements', member.symbol, node);
      }
    }
  }
}

function visit(node) {
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
    addUses(node);
  } else if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node)) {
    addSupertypes(node);
  }
  ts.forEachChild(node, visit);
}

for (const file of files) {
  rows.add(`file\t${pathOf(file)}`);
  declareAll(file.statements);
}
files.forEach(visit);
console.log([...rows].sort().join('\n'));
