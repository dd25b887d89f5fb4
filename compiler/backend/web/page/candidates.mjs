// The lists of arguments that an action could be given.
import { membersOf } from "./types.mjs";
/** @import { Callable, Id, Value, Variable } from "../../wasm/types.js" */
/** @import { Session } from "./session.mjs" */

/** An action with more candidates than this is not tried one list of arguments at a time. */
const MOST_TRIED = 4096;

/** @typedef {{ value: Value, text: string, id?: Id }} Argument */

/** @param {Session} session @param {Variable} parameter @returns {Argument[] | undefined} Undefined for too many. */
function argumentsFor(session, { type, takesNone }) {
  if (type.kind === "reference") {
    if (session.count(type.name) > MOST_TRIED) return undefined;
    const objects = session.ids(type.name, MOST_TRIED).map((id) => ({ value: id, text: `#${id}`, id }));
    return takesNone ? [{ value: null, text: "none" }, ...objects] : objects;
  }
  if (type.kind !== "int") {
    const members = membersOf(session.schema, type);
    return members?.map((text) => ({ value: type.kind === "bool" ? text === "true" : text, text }));
  }
  if (type.low === undefined || type.high === undefined) return undefined;
  const low = BigInt(type.low);
  const length = Number(BigInt(type.high) - low) + 1;
  if (length > MOST_TRIED) return undefined;
  return Array.from({ length }, (_, index) => low + BigInt(index)).map((value) => ({ value, text: `${value}` }));
}

/** In the order of `:moves`; undefined for too many. @param {Session} session @param {Callable} action */
export function candidatesFor(session, action) {
  /** @type {Argument[][]} */
  let lists = [[]];
  for (const parameter of action.parameters) {
    const choices = argumentsFor(session, parameter);
    if (!choices || choices.length * lists.length > MOST_TRIED) return undefined;
    lists = lists.flatMap((list) => choices.map((choice) => [...list, choice]));
  }
  return lists;
}

/** How many there are. @param {Session} session @param {Callable} action */
export function countCandidates(session, { parameters }) {
  return parameters.reduce((product, { type, takesNone }) => {
    if (type.kind === "reference") return product * (session.count(type.name) + Number(takesNone ?? 0));
    if (type.kind === "int") return product * (Number(type.high) - Number(type.low) + 1);
    return product * (membersOf(session.schema, type)?.length ?? Infinity);
  }, 1);
}
