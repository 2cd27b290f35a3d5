// Writes a declaration as an outline. A type that is reached, but not exported, is spelt out in place.
import ts from 'typescript';
import { indent, oneOf } from './compare.ts';

const isOurs = (symbol?: ts.Symbol): boolean =>
  symbol?.declarations?.some((node) => !node.getSourceFile().fileName.includes('/node_modules/')) ?? false;

const has = (node: ts.Declaration | undefined, flags: ts.ModifierFlags): boolean =>
  node !== undefined && (ts.getCombinedModifierFlags(node) & flags) !== 0;

const isHidden = (node?: ts.Declaration): boolean =>
  node !== undefined &&
  (has(node, ts.ModifierFlags.NonPublicAccessibilityModifier) ||
    (ts.getNameOfDeclaration(node)?.kind ?? 0) === ts.SyntaxKind.PrivateIdentifier ||
    ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal'));

const isOptional = ({ flags }: ts.Symbol): boolean => (flags & ts.SymbolFlags.Optional) !== 0;

export class Printer {
  private readonly checker: ts.TypeChecker;
  private readonly exported: Map<ts.Symbol, string>;

  constructor(checker: ts.TypeChecker, exported: Map<ts.Symbol, string>) {
    this.checker = checker;
    this.exported = exported;
  }

  declaration(symbol: ts.Symbol, isValue: boolean): string[] {
    const { checker } = this;
    const name = this.exported.get(symbol) as string;
    const inner: string[] = [];
    if (symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable))
      return [`const ${name}: ${this.spelt(checker.getTypeOfSymbol(symbol), inner)}`, ...indent(inner)];
    const [node] = symbol.declarations ?? [];
    if (ts.isTypeAliasDeclaration(node) && node.typeParameters) {
      const each = node.typeParameters.map((parameter) => {
        const range = parameter.constraint
          ? this.spelt(checker.getTypeFromTypeNode(parameter.constraint), inner)
          : 'unknown';
        return `${parameter.name.text}${parameter.default ? '?' : ''}: ${range}`;
      });
      // The only generic types are `Scene` and `Recipe`, whose fields have a snapshot of their own.
      return [`type ${name}<${each.join(', ')}>`];
    }
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    if (symbol.flags & ts.SymbolFlags.Class) {
      const [base] = type.getBaseTypes() ?? [];
      const heading = `${isValue ? 'class' : 'interface'} ${name}${base ? ` extends ${base.symbol.name}` : ''}`;
      return [heading, ...indent([...(isValue ? this.statics(symbol) : []), ...this.members(type)])];
    }
    const parts = this.isRecord(type) ? this.members(type) : undefined;
    // So that a required field cannot join a set of options as a mere addition.
    const note = parts && type.getProperties().every(isOptional) ? ' (all optional)' : '';
    if (parts) return [`interface ${name}${note}`, ...indent(parts)];
    return [`type ${name} = ${this.spelt(type, inner)}`, ...indent(inner)];
  }

  private statics(symbol: ts.Symbol): string[] {
    const type = this.checker.getTypeOfSymbol(symbol);
    const constructors = type.getConstructSignatures().filter(({ declaration }) => !isHidden(declaration));
    const inner: string[] = [];
    const made = constructors.map((signature) => `new (${this.parameters(signature, inner)})`);
    return [...made, ...indent(inner), ...this.members(type, 'static ')];
  }

  private line(name: string, type: ts.Type, optional = false): string[] {
    const inner: string[] = [];
    return [`${name}${optional ? '?' : ''}: ${this.text(type, inner, optional)}`, ...indent(inner)];
  }

  private members(type: ts.Type, lead = ''): string[] {
    const { checker } = this;
    // Those that zod infers are declared nowhere, or in its own files.
    const isInherited = (member: ts.Symbol): boolean =>
      member.name === 'prototype' || (member.valueDeclaration !== undefined && !isOurs(member));
    const listed = checker
      .getPropertiesOfType(type)
      .filter((member) => !isInherited(member) && !isHidden(member.valueDeclaration))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const rest = checker.getIndexTypeOfType(type, ts.IndexKind.String);
    return [
      ...listed.flatMap((member) => {
        const isGetter = (member.flags & ts.SymbolFlags.Accessor) === ts.SymbolFlags.GetAccessor;
        const fixed = isGetter || has(member.valueDeclaration, ts.ModifierFlags.Readonly) ? 'readonly ' : '';
        return this.line(lead + fixed + member.name, checker.getTypeOfSymbol(member), isOptional(member));
      }),
      ...(rest ? this.line('[name: string]', rest) : []),
    ];
  }

  private parameters(signature: ts.Signature, inner: string[]): string {
    const each = signature.parameters.map((parameter) => {
      const node = parameter.valueDeclaration as ts.ParameterDeclaration;
      const optional = this.checker.isOptionalParameter(node);
      const name = ts.isIdentifier(node.name) ? parameter.name : 'options';
      return `${name}${optional ? '?' : ''}: ${this.text(this.checker.getTypeOfSymbol(parameter), inner, optional)}`;
    });
    return each.join(', ');
  }

  /** A scene or a recipe, whose fields have a snapshot of their own. */
  private kindOf(type: ts.Type): string | undefined {
    const kind = type.getProperty('version') && type.getProperty('kind');
    return kind && (this.checker.getTypeOfSymbol(kind) as ts.StringLiteralType).value;
  }

  /** An object with fields of our own making. */
  private isRecord(type: ts.Type): boolean {
    if (type.isIntersection()) return true;
    if (!(type.flags & ts.TypeFlags.Object) || this.checker.isArrayType(type) || this.checker.isTupleType(type))
      return false;
    const isMapped = ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) !== 0;
    return (
      type.getCallSignatures().length === 0 && type.getProperties().length > 0 && (isMapped || isOurs(type.symbol))
    );
  }

  /** The fields of any nameless object in the type are added to `inner`. */
  private text(type: ts.Type, inner: string[], optional = false): string {
    const named = optional ? this.checker.getNonNullableType(type) : type;
    const name = [named.aliasSymbol, named.symbol].map((symbol) => symbol && this.exported.get(symbol)).find(Boolean);
    return name ?? this.spelt(type, inner, optional);
  }

  private spelt(type: ts.Type, inner: string[], optional = false): string {
    const { checker } = this;
    if (type.isUnion()) return this.union(type, inner, optional);
    const [signature] = type.getCallSignatures();
    if (signature) return `(${this.parameters(signature, inner)}) => ${this.text(signature.getReturnType(), inner)}`;
    if (this.isRecord(type)) {
      inner.push(...this.members(type));
      return '{}';
    }
    if (type.flags & ts.TypeFlags.Any) throw new Error('A public type holds `any`, or a type that was not found.');
    if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);
    const values = checker.getIndexTypeOfType(type, ts.IndexKind.String);
    if (values) return `Record<string, ${this.text(values, inner)}>`;
    const { target } = type as ts.TypeReference;
    const given = target ? checker.getTypeArguments(type as ts.TypeReference) : [];
    const each = (): string => given.map((argument) => this.text(argument, inner)).join(', ');
    if (checker.isTupleType(type)) return `${(target as ts.TupleType).readonly ? 'readonly ' : ''}[${each()}]`;
    const { name } = type.symbol;
    // The arguments of typed arrays and of three's classes are defaults, which differ between their releases.
    return ['Array', 'ReadonlyArray', 'Map', 'Promise'].includes(name) ? `${name}<${each()}>` : name;
  }

  private union({ types }: ts.UnionType, inner: string[], optional: boolean): string {
    const kinds = types.flatMap((type) => this.kindOf(type) ?? []).sort();
    const others = types
      .filter((type) => !this.kindOf(type) && !(optional && type.flags & ts.TypeFlags.Undefined))
      .map((type) => this.text(type, inner));
    const isBoolean = others.includes('true') && others.includes('false');
    const parts = new Set(others.map((text) => (isBoolean && /^(true|false)$/.test(text) ? 'boolean' : text)));
    return [...(kinds.length > 0 ? [`{ kind: ${oneOf(kinds)} }`] : []), ...[...parts].sort()].join(' | ');
  }
}
