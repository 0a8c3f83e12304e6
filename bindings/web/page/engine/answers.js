// The questions that the engine takes, and its answers. `src/lib.rs` is the other side.

/**
 * @typedef {object} Source A text, and how it is read.
 * @property {string | Uint8Array} text
 * @property {string | null} [name] That of the file which it came from, whose ending tells its format.
 * @property {string | null} [format]
 * @property {number} [index] Which puzzle of the text.
 * @property {Record<string, string>} [settings] Fields that its format cannot hold.
 * @property {string | null} [kind] The kind file, for a model that names one.
 */

/** @typedef {{label: string, format?: string, settings?: Record<string, string>}} Offer Another way to read the text. */

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {Offer[]} [offers]
 * @property {number | null} [line] From 1, as is the column.
 * @property {number | null} [column]
 * @property {boolean} [isInRules] Whether its place is in the kind file.
 * @property {boolean} [isSlip] Whether a warning doubts the puzzle, and does not just say how it was read.
 */

/**
 * @typedef {object} Reading
 * @property {number} count How many puzzles the text has.
 * @property {number} [checked] How many of them were looked through for errors.
 * @property {number} index
 * @property {string | null} [puzzle]
 * @property {string | null} [comment]
 * @property {Message | null} error
 * @property {Message[]} otherErrors
 * @property {boolean} [mayHaveMore] Whether the search for errors stopped at its limit.
 * @property {Message[]} warnings
 * @property {boolean} [isKind]
 * @property {boolean} [hasEditor]
 * @property {boolean} [hasGame]
 * @property {boolean} [hasLogic]
 * @property {string | null} [remedy] The command that makes the puzzle easier.
 * @property {string | null} [svg]
 */

/**
 * @typedef {object} About
 * @property {string} name
 * @property {string} title
 * @property {string} objective
 * @property {string[]} examples
 * @property {Schema} schema
 * @property {string | null} kindText
 * @property {boolean} counts
 * @property {boolean} deals
 * @property {boolean} isRated
 */

/**
 * @typedef {object} Schema
 * @property {string} [description]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {string | string[]} [type]
 * @property {string} [$ref]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Record<string, Schema>} [properties]
 * @property {Record<string, Schema>} [$defs]
 */

/**
 * @typedef {{label: string, colour: string | null, shortcuts: string[]}} Key
 * @typedef {{tool?: number, spots?: number[], typed?: number | null}} Selection
 * @typedef {{touch: number[]} | {point: number} | {tool: number} | {key: [number, string]} | {set: [string, number]}} Edit
 * @typedef {{type: "number", name: string, value: number, least: number, most: number} | {type: "flag", name: string, value: boolean} | {type: "choice", name: string, value: number, options: string[]} | {type: "command", name: string}} Widget
 * @typedef {{instructions: string, tools: string[], keys: Key[][], widgets: Widget[], hasCursor: boolean, marked: number[]}} Panel
 * @typedef {{text: string, kind: string | null}} Rewritten
 * @typedef {{svg: string | null, panel?: Panel, selection?: Selection, refusal?: string | null, changed?: Rewritten | null}} Edited
 */

/**
 * @typedef {object} View A position of a game.
 * @property {string | null} svg
 * @property {string} instructions
 * @property {number[][]} moves The spots that were chosen for each whole move.
 * @property {number[]} begun Those since the last.
 * @property {number} movesMade
 * @property {string | null} lastMove
 * @property {string} unit What a move that counts is called.
 * @property {number[]} filled
 * @property {boolean} isWon
 * @property {{text: string, spot: number, answers: [Key, number][]} | null} question
 * @property {boolean} hasLearnt
 * @property {string | null} refusal
 * @property {[number, number[]][]} numbers What typing each number chooses.
 */

/**
 * @typedef {{way?: number[][], fewest?: number, isUnfinished?: boolean, lost?: string}} Advice
 * @typedef {{text: string, isMistake: boolean, found: number[], grounds: number[], scope: number[]}} Reason
 * @typedef {{text: string, svg: string | null}} Frame A solution, or a step of an explanation.
 */

/**
 * @typedef {object} Result Whole numbers are text, as JavaScript's would round them.
 * @property {string} [status]
 * @property {string | null} [objective]
 * @property {string | null} [bound]
 * @property {boolean} [isMaximised]
 * @property {string | null} [count]
 * @property {string | null} [atLeast]
 * @property {boolean | null} [unique]
 * @property {string | null} [reason]
 * @property {string[]} [conflict]
 * @property {boolean} [hasRemedy]
 * @property {string | null} [unit] What a move is called, if the objective may be their number.
 * @property {string | null} [stopped]
 * @property {string} [backend]
 * @property {number} [seconds]
 * @property {number} [found]
 * @property {Frame[]} [frames]
 * @property {number[][] | null} [way]
 * @property {boolean} [endsInQuestion]
 * @property {boolean} [ignoresObjective]
 * @property {number | null} [difficulty]
 */

/**
 * @typedef {object} News What a task tells on its way.
 * @property {Result} [best]
 * @property {{solutions: number, bound: string | null, share: number | null}} [progress]
 * @property {string} [running]
 * @property {{name: string, claims: Result}} [run]
 */

/**
 * @typedef {object} Answers
 * @property {About} about
 * @property {{text: string}} example
 * @property {{text: string, isKind: boolean}} decode
 * @property {Reading} read
 * @property {Rewritten} models
 * @property {{svgs: string[]}} sheet
 * @property {Edited} edit
 * @property {View} view
 * @property {Advice} advise
 * @property {{reason: Reason | null}} reason
 * @property {{clashes: Reason[]}} clashes
 * @property {Rewritten} learnt
 * @property {Rewritten} deal
 * @property {Result} solve
 * @property {Result} explain
 * @property {{agree: boolean}} compare
 */

export {};
