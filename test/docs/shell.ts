// The little of a shell's syntax that samples may use. Anything else is refused, rather than misread.

export interface Line {
  /** Counted from 0 within its block. */
  offset: number;
  text: string;
}

export interface Command {
  words: string[];
  /** The file after `>`. */
  redirect?: string;
  /** On the last command of a line, its comment. */
  comment: string;
}

/** Joins each line that ends with a backslash to the next. */
export function linesOf(script: string): Line[] {
  return [...script.matchAll(/^(?:.*\\\n)*.+$/gm)].map((match) => ({
    offset: script.slice(0, match.index).split('\n').length - 1,
    text: match[0].replaceAll('\\\n', ''),
  }));
}

const TOKEN = /\s+|#.*|&&|>|(?:'[^']*'|"[^"`\\]*"|[^\s'"`\\&|;<>()*?[\]{}~])+/y;

function expand(word: string, variables: Record<string, string>): string {
  const substitute = (text: string): string =>
    text.replace(/\$(\w*)/g, (_, name) => {
      if (!(name in variables)) throw new Error(`$${name} has not been set.`);
      return variables[name];
    });
  return word.replace(
    /'([^']*)'|"([^"]*)"|([^'"]+)/g,
    (_, literal, quoted, bare) => literal ?? substitute(quoted ?? bare),
  );
}

export function commandsOf(line: string, variables: Record<string, string>): Command[] {
  const commands: Command[] = [{ words: [], comment: '' }];
  let redirecting = false;
  for (let at = 0; at < line.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(line)?.[0];
    if (!token) throw new Error(`A shell would treat "${line[at]}" specially. Quote it, or leave it out.`);
    const command = commands[commands.length - 1];
    if (token === '&&') commands.push({ words: [], comment: '' });
    else if (token === '>') redirecting = true;
    else if (token.startsWith('#')) command.comment = token;
    else if (token.trim() && redirecting) [command.redirect, redirecting] = [expand(token, variables), false];
    else if (token.trim()) command.words.push(expand(token, variables));
  }
  return commands.filter(({ words }) => words.length > 0);
}

/** What follows each use of these flags. */
export const valuesOf = (words: string[], ...flags: string[]): string[] =>
  words.filter((_, at) => flags.includes(words[at - 1]));
