// Untrusted Markdown as elements. No HTML is parsed, and a link or an image is shown as its text.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { DataTable } from "./DataTable";

interface Leaves {
  /** Shows a run of plain text. */
  show(text: string): ComponentChildren;
  /** What a table's cell is sorted by. */
  sortKey(text: string): string | null;
  /** Shows a table in another way, or gives nothing. */
  table?(written: WrittenTable): ComponentChildren;
}

export interface WrittenTable {
  columns: { title: ComponentChildren; numeric: boolean }[];
  texts: string[][];
  show(row: number, column: number): ComponentChildren;
}

const PLAIN: Leaves = { show: (text) => text, sortKey: (text) => text };

export function Markdown({ text, leaves = PLAIN }: { text: string; leaves?: Leaves }) {
  const tokens = useMemo(() => Lexer.lex(text), [text]);
  return <div class="prose">{all(tokens, leaves)}</div>;
}

function all(tokens: Token[], leaves: Leaves): ComponentChildren {
  return tokens.map((token) => one(token as MarkedToken, leaves));
}

function one(token: MarkedToken, leaves: Leaves): ComponentChildren {
  const inner = () => "tokens" in token && token.tokens && all(token.tokens, leaves);
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{inner()}</p>;
    case "heading":
      return <h3>{inner()}</h3>;
    case "blockquote":
      return <blockquote>{inner()}</blockquote>;
    case "strong":
      return <strong>{inner()}</strong>;
    case "em":
      return <em>{inner()}</em>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "codespan":
      return <code>{leaves.show(token.text)}</code>;
    case "code":
      return <pre>{leaves.show(token.text)}</pre>;
    case "list": {
      const items = token.items.map((item) => <li>{all(item.tokens, leaves)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return table(token, leaves);
    case "text":
    case "escape":
      return inner() || leaves.show(token.text);
    default:
      return leaves.show(token.raw);
  }
}

function table({ header, rows }: Tokens.Table, leaves: Leaves) {
  const written: WrittenTable = {
    columns: header.map((it) => ({ title: all(it.tokens, leaves), numeric: it.align === "right" })),
    texts: rows.map((row) => row.map((cell) => cell.text)),
    show: (row, column) => all(rows[row]?.[column]?.tokens ?? [], leaves),
  };
  const keys = written.texts.map((row) => row.map(leaves.sortKey));
  return (
    leaves.table?.(written) ?? (
      <DataTable columns={written.columns} rows={keys} show={written.show} />
    )
  );
}
