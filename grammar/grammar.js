/**
 * @file Tree-sitter grammar for Mie, an MLIR-like compiler IR
 * @license MIT
 *
 * The grammar knows no op: an operation is results, a name, then tokens, groups and regions up to
 * the end of the line. Closers are optional and every character is some token, so half-typed text
 * damages only its own line. Reporting such text is the language server's job.
 */

/// <reference types="tree-sitter-cli/dsl" />

const BLANKS = ' \\t\\v\\f\\u0085\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff';
const BLANK = `[${BLANKS}]`;
const WORD = '[A-Za-z_](-*[A-Za-z0-9_])*';
const NAME = `${WORD}(-*\\.${WORD})*`;
const DOTTED_NAME = `${WORD}(-*\\.${WORD})+`;
const LOCAL_NAME = '(-*[A-Za-z0-9_.])+';
const STRING_BODY = '"([^"\\\\\\r\\n]|\\\\[^\\r\\n])*';

const REST = '[^\\r\\n]*';
// Lines that start as no op or label does. The lexer cannot look ahead, so each case is spelt out.
const CHATTER = [
  `[^A-Za-z_%$^~+*;\\r\\n${BLANKS}]${REST}`,
  `[%$^]([^A-Za-z0-9_.\\r\\n-]${REST})?`,
  `[~+*]([^A-Za-z_\\r\\n]${REST})?`,
  `${WORD}-*(\\.|(\\.[^A-Za-z_\\r\\n]|[^A-Za-z0-9_.\\r\\n-])${REST})?`,
  // The place that starts a compiler's message, as in `a.mie:3:1:`.
  `${DOTTED_NAME}:${REST}`,
];

const OTHER_PUNCTUATION = ['-', '*', '+', '%', '$', '^', '#', '!', '~', '@', '?', '<', '>', '->'];

export default grammar({
  name: 'mie',

  extras: $ => [new RegExp(BLANK), $.comment, $.continuation],

  supertypes: $ => [$.operation],

  inline: $ => [$._register, $._word, $._plain, $._atom, $._group, $._inline_item, $._item],

  rules: {
    source_file: $ => choice($._log, seq(
      optional($._top_line),
      repeat(seq($._newline, optional($._top_line))),
      optional(seq($._newline, $._log)),
    )),

    // From its first banner on, a text is a pass log.
    _log: $ => seq($.banner, repeat(seq($._newline, optional(choice($.banner, $.chatter, $._line))))),

    _top_line: $ => choice($._line, alias($._stray_brace_line, $.invalid_line)),

    _line: $ => choice(
      $._statement,
      // A `}` after a label is not first on its line, so it closes no region.
      prec.right(seq($.label, optional(choice($._statement, alias($._stray_brace_line, $.invalid_line))))),
      prec.right(seq(alias($._unclosed_label, $.label), optional(alias($._closer_line, $.invalid_line)))),
    ),

    _statement: $ => choice($.operation, $.clause, $.invalid_line),

    // Operations

    operation: $ => choice(
      $.custom_operation,
      $.generic_operation,
      $.graph_operation,
      $.instruction,
      $.incomplete_operation,
    ),

    custom_operation: $ => operation($, alias($.name, $.custom_name)),
    graph_operation: $ => operation($, $.graph_name),
    instruction: $ => operation($, $.instruction_name),

    // The parts may come in any order here, so that a malformed op still has a tree.
    generic_operation: $ => prec.right(seq(
      optional(field('results', $.result_list)),
      field('name', $.generic_name),
      repeat(choice(
        field('operands', $.operand_list),
        field('successors', $.successor_list),
        field('regions', $.region_list),
        field('attributes', $.dictionary),
        $.region,
        $.successor,
        $._register,
        $._word,
        $.name,
        $._plain,
        $.unmatched,
        ',',
        '=',
      )),
      optional(seq(':', optional(field('type', $.signature)))),
    )),

    incomplete_operation: $ => prec.right(seq(
      field('results', $.result_list),
      optional(seq(
        choice($._register, $._word, $._plain, $._group, $.successor, $.region, $.unmatched, ',', '=', ':'),
        optional($._items),
      )),
    )),

    result_list: $ => seq($._registers, '='),
    _registers: $ => choice($._register, seq($._registers, ',', $._register)),

    operand_list: $ => prec.right(seq('(', optional(seq($._inline_item, repeat($._item))), optional(')'))),
    region_list: $ => prec.right(seq(
      '(',
      choice($.region, alias($._empty_region, $.region)),
      repeat(choice($._atom, $.parentheses, $.brackets, $.dictionary, $.successor, $.region, alias($._empty_region, $.region))),
      optional(')'),
    )),
    successor_list: $ => prec.right(seq(
      '[',
      repeat(choice($._atom, $._group, $.region, alias($._listed_successor, $.successor))),
      optional(']'),
    )),
    _listed_successor: $ => prec.right(seq(
      field('name', $.block_name),
      optional(':'),
      optional(field('arguments', alias($.parentheses, $.argument_list))),
    )),
    signature: $ => $._items,

    // `case {`, `get {`: a line that continues the operation before it.
    clause: $ => prec.right(seq(
      field('name', $._word),
      inlineItems($),
      field('body', $.region),
      optional($._items),
    )),

    // Blocks and regions

    label: $ => prec.right(seq(
      field('name', $.block_name),
      optional(field('parameters', $.parameter_list)),
      optional(':'),
    )),
    parameter_list: $ => seq('(', repeat($._item), ')'),

    // No op may follow this one, or an op name inside the list would end all that is open there.
    _unclosed_label: $ => seq(
      field('name', $.block_name),
      field('parameters', alias($._unclosed_parameters, $.parameter_list)),
    ),
    _unclosed_parameters: $ => prec.right(seq('(', repeat($._item))),

    successor: $ => prec.right(seq(
      field('name', $.block_name),
      optional(field('arguments', alias($.parentheses, $.argument_list))),
    )),

    region: $ => prec.right(seq('{', repeat1($._region_line), optional('}'))),
    _region_line: $ => prec.right(seq($._newline, optional($._line))),
    _empty_region: _ => prec(1, seq('{', '}')),

    // Lines that are no operation, label or clause

    invalid_line: $ => prec.right(choice(
      seq($._word, inlineItems($)),
      seq(choice($._plain, $._group, $.region, ')', ']', ',', '=', ':'), optional($._items)),
      seq($._registers, optional(seq(choice($._register, $._after_registers), optional($._items)))),
      seq($._registers, ',', optional(seq(choice($._after_registers, ',', '='), optional($._items)))),
    )),
    _after_registers: $ => choice($._word, $.name, $._plain, $._group, $.successor, $.region, $.unmatched, ':'),
    _stray_brace_line: $ => prec.right(seq('}', optional($._items))),
    _closer_line: $ => prec.right(seq(choice(']', '}'), optional($._items))),

    // What follows an op's name

    _items: $ => prec.right(repeat1(choice($._item, $.unmatched))),
    _item: $ => choice($._inline_item, $.region),
    _inline_item: $ => choice($._atom, $._group, $.successor),
    _group: $ => choice($.parentheses, $.brackets, $.dictionary),

    parentheses: $ => prec.right(seq('(', repeat($._item), optional(')'))),
    brackets: $ => prec.right(seq('[', repeat($._item), optional(']'))),
    dictionary: $ => prec.right(seq('{', repeat($._item), optional('}'))),
    unmatched: _ => prec(-1, choice(')', ']', '}')),

    _atom: $ => choice($._register, $._word, $.name, $._plain, ',', '=', ':'),
    _register: $ => choice($.register, $.machine_register),
    _word: $ => choice($.word, $.builtin_type),
    _plain: $ => choice(
      $.symbol,
      $.dialect_type,
      $.dialect_attribute,
      $.integer,
      $.float,
      $.string,
      $.unclosed_string,
      $.stray,
      ...OTHER_PUNCTUATION,
    ),

    // Tokens. Of two that match the same text, the earlier wins.

    // Only its start is matched: past 300 states, the lexer would be compiled with no optimisation.
    banner: _ => new RegExp(`(; ?)?(// -----//|\\*\\*\\*) IR Dump ${REST}`),
    chatter: _ => new RegExp(CHATTER.join('|')),

    integer: _ => /-?([0-9]+|0[xX][0-9A-Fa-f]+)/,
    float: _ => choice(
      /-?[0-9]+(\.[0-9]*([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)/,
      /-?(inf|nan|INF|NaN)/,
    ),
    builtin_type: _ => /[if][0-9]+|index|str|ptr|memref|void/,

    register: $ => localName($, '%'),
    machine_register: $ => localName($, '$'),
    block_name: $ => localName($, '^'),
    symbol: $ => localName($, '@'),
    dialect_type: $ => dashed($, `!${NAME}`),
    dialect_attribute: $ => dashed($, `#${NAME}`),
    generic_name: $ => dashed($, `~${DOTTED_NAME}`),
    graph_name: $ => dashed($, `\\+${DOTTED_NAME}`),
    instruction_name: $ => dashed($, `\\*${DOTTED_NAME}`),
    name: $ => dashed($, DOTTED_NAME),
    word: $ => dashed($, WORD),
    _dash: _ => token.immediate('-'),

    string: _ => new RegExp(`${STRING_BODY}"`),
    unclosed_string: _ => new RegExp(`${STRING_BODY}\\\\?`),
    // `//` is MLIR's. The server reports it, and reads the rest of the line as a comment.
    comment: _ => /(;|\/\/)[^\r\n]*/,
    continuation: _ => new RegExp(`\\\\${BLANK}*(\\r\\n|\\r|\\n)`),
    _newline: _ => /\r\n|\r|\n/,
    // If this matched a blank, the lexer would make blanks part of the token after them.
    stray: _ => token(prec(-1, new RegExp(`[^\\r\\n${BLANKS}]`))),
  },
});

function operation($, name) {
  return prec.right(seq(
    optional(field('results', $.result_list)),
    field('name', name),
    optional($._items),
  ));
}

// Not a rule of its own: that would have to end before `{`, where a region and a dictionary still
// look alike.
function inlineItems($) {
  return repeat(choice($._inline_item, $.unmatched));
}

// What follows the sigil may be dashes alone, as in `%-`.
function localName($, sigil) {
  const escaped = sigil.replace(/[$^]/, '\\$&');
  return choice(dashed($, escaped + LOCAL_NAME), prec.right(seq(sigil, repeat1($._dash))));
}

// A name may end in `-`, but never in the `-` of `->`. The lexer cannot look ahead, so trailing
// dashes are tokens of their own, which lose to the longer `->`.
function dashed($, pattern) {
  return prec.right(seq(new RegExp(pattern), repeat($._dash)));
}
