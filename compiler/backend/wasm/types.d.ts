// The types that every game's module shares.

/** A bigint only where a number would not be exact. */
export type Int = number | bigint;
/** A decimal string only where a number would not be exact. */
export type Fixed = number | string;
export type Id = Int;
/** It is read as text, such as "1.5e300". */
export type Big = string | number | bigint;
/** A member's name, or a number. A game without `players` has the one player 0. */
export type Player = string | number;
/**
 * An enum member is its name, `none` is null, a list is an array, and a record is a plain object with all its fields.
 * A union is the name of its case, or `{ go: { to: 3 } }` if the case has fields.
 */
export type Value = number | bigint | string | boolean | null | Value[] | { [field: string]: Value };
export type Values = Record<string, Value>;

export type Type =
  | { kind: "void" | "fixed" | "float" | "bool" | "text" | "big" }
  | { kind: "int"; low?: Int; high?: Int }
  | { kind: "enum"; name: string }
  | { kind: "reference"; name: string | null }
  | { kind: "array"; element: Type; length: number; indexEnum?: string }
  | { kind: "list"; element: Type; capacity: number }
  | { kind: "record"; name: string; words: number }
  | { kind: "union"; name: string; words: number };

/** A constant, global, field or parameter. */
export interface Variable {
  name: string;
  doc: string;
  type: Type;
  /** Whether a parameter that is a reference may be `none`. */
  takesNone?: boolean;
  /** The default of a record's field, if it declares one. */
  value?: Value;
}
/** @deprecated Use `Variable`. */
export type Slot = Variable;

/** A kind, relation, event or record. Its first `keys` fields are keys. */
export interface StructType {
  name: string;
  doc: string;
  keys: number;
  fields: Variable[];
}
/** @deprecated Use `StructType`. */
export type RecordType = StructType;

export interface Callable {
  name: string;
  doc: string;
  kind: "fn" | "formula" | "invariant" | "conserved" | "transaction" | "action";
  index: number;
  /** Whether it is an action that answers a question. */
  isAnswer?: boolean;
  /** The object type whose formula this is. */
  owner: string | null;
  parameters: Variable[];
  result: Type;
}

export interface Schema {
  source: string;
  /** Each field has one value for each member. */
  enums: { name: string; members: string[]; fields?: (Variable & { values: Value[] })[] }[];
  records: StructType[];
  unions: { name: string; doc: string; cases: { name: string; doc: string; fields: Variable[] }[] }[];
  /** Every value of type `text`. */
  texts: string[];
  players?: Type;
  hasSecrets: boolean;
  /** Whether the rules have an `imagine`, which bots need if there are secrets. */
  imagines: boolean;
  constants: (Variable & { value: Value })[];
  globals: Variable[];
  objectTypes: StructType[];
  events: StructType[];
  /** The public ones. */
  functions: Callable[];
  /** Whether the rules have a transaction `tick()`, private or not, which the console's `:tick` calls. */
  ticks: boolean;
}

export interface Failure {
  status: "refused" | "fault";
  /** Such as "required", "overflow" or "would lose data". */
  code: string;
  message: string;
  /** Empty, with line 0, if there is no location. */
  file: string;
  line: number;
}

/** An event, or with a null `event` a printed line. `text` is what the console shows. */
export interface Output {
  event: string | null;
  values: Values;
  text: string;
}

export type Outcome<Result = Value | undefined> = { status: "ok"; value: Result; output: Output[] } | Failure;

export interface Move {
  name: string;
  args: Value[];
  text: string;
}

/** A view into the module's memory, valid until the next call on any world of the game. */
export interface Column {
  /** Row `i` is at `i * stride`, and counts only if `live[i]` is not 0. */
  data: Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | BigInt64Array | Float32Array;
  stride: number;
  count: number;
  live: Uint8Array;
  ids: BigInt64Array;
}

/** What one player sees, as the console's `:view` gives it. A hidden value is "?". */
export interface View {
  globals: Values;
  formulas: Values;
  objects: { id: Id; type: string; fields: Values }[];
  asked?: Player | null;
}

/** An ID may be erased and then spawned again. A write need not have changed the value. */
export interface Changes {
  erased: { id: Id; type: string }[];
  spawned: { id: Id; type: string }[];
  written: { id: Id; type: string; field: string }[];
  /** The runs of each global's scalars that were written. */
  globals: { name: string; first: number; count: number }[];
}

export interface WorldOptions {
  seed?: Int;
  /** In bytes. */
  memoryCap?: number;
}

/** What is thrown when something that is not a transaction fails: a read, a load or making a world. */
export declare class RelError extends Error {
  failure: Failure;
}

/** A world, with its rules found by name. An unknown name or an argument of the wrong shape throws a TypeError. */
export interface AnyWorld {
  call(name: string, ...args: Value[]): Outcome;
  dryRun(name: string, ...args: Value[]): Outcome;
  /** That many calls, as one transaction. */
  repeat(count: Int, name: string, ...args: Value[]): Outcome;
  /** A global, constant, formula or fn. */
  read(name: string, ...args: Value[]): Value;

  /** Those of one player and those that are anyone's, or else all. */
  moves(player?: Player): Move[];
  play(move: Move): Outcome;
  /** Whose the move would be; null for anyone's. */
  mover(move: Move): Player | null;
  /** Whether a question is open, and who must answer it. */
  isAsking(): boolean;
  asked(): Player | null;
  view(player: Player): View;
  /** What the player sees of the last transaction's output, and of a move that is about to be made. */
  seenOutput(player: Player): string[];
  seenMove(player: Player, move: Move): string;
  /** The move that "random", "greedy:NAME" or "mcts:N" picks, or null if the player has none. */
  choose(player: Player, bot?: string, seed?: Int): Move | null;
  /** Changes the draws to come, and nothing else. */
  reseed(seed: Int): void;
  /** What the last transaction, or else the initialisers, emitted and printed. */
  output(): Output[];
  /** Answers one line of the console, if the game was built with `--console`. */
  console(line: string): { status: "ok" | "refused" | "fault"; text: string };

  count(type: string): number;
  list(type: string): Id[];
  typeOf(id: Id | null): string | null;
  /** The keys and fields of a live object, else null. */
  object(id: Id | null): Values | null;
  /** A key, field or formula of an object. */
  field(id: Id | null, name: string): Value;
  find(relation: string, ...keys: Value[]): Id | null;
  /** An undefined key matches anything. */
  match(relation: string, ...keys: (Value | undefined)[]): Id[];
  /** `field` leads to a scalar or an array of scalars, as `"stats.attack"` does. `element` counts through the arrays. */
  column(type: string, field: string, element?: number): Column;

  trackChanges(on: boolean): void;
  spawned(): Id[];
  erased(): Id[];

  /** These six need `--track`. A load or a copy to this world forgets every mark. */
  mark(): number;
  /** The mark stays. The later ones still serve `changes`, but cannot be gone back to. */
  goBack(mark: number): void;
  forgetMarks(before: number): void;
  changes(since: number): Changes;
  /** The change since a mark, of one player's view or of the whole world. Since 0, it is all there is. */
  delta(since: number, player?: Player): Uint8Array;
  applyDelta(delta: Uint8Array | ArrayBuffer): void;
  /** With `--interruptible`: post it to another thread, whose `Atomics.store(flag, 0, 1)` stops the running call. */
  interruptFlag(): Int32Array;

  /** 16 hexadecimal digits. */
  hash(): string;
  memory(): number;
  copyFrom(other: AnyWorld): void;
  save(): Uint8Array;
  saveJson(): string;
  load(save: Uint8Array | ArrayBuffer | string, options?: { drop?: boolean }): void;
  /** Gives its memory back now, rather than when it is collected. */
  free(): void;
}

export interface AnyGame<GameWorld = AnyWorld> {
  schema: Schema;
  /** 16 hexadecimal digits, for a network handshake. */
  rulesHash: string;
  players: Player[];
  createWorld(options?: WorldOptions): GameWorld;
}

export type Source = BufferSource | WebAssembly.Module | Response | URL | string;
