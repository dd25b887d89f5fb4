// The trees that the parser makes, and the limits that it keeps.
#include "compiler/syntax/parse.h"

#include <gtest/gtest.h>

#include <string>

#include "compiler/syntax/dump.h"

namespace relc::syntax {
namespace {

struct Parsed {
  explicit Parsed(std::string text) : file(parse(sources, sources.add("test.rel", std::move(text)), diagnostics)) {}

  std::string errors() const {
    return join(diagnostics.all(), " ", [](const Diagnostic& error) { return error.name; });
  }

  SourceSet sources;
  Diagnostics diagnostics;
  File file;
};

/// The dump between `before` and `after` more characters, or the names of the errors.
std::string part_of_tree(const std::string& text, size_t before, size_t after) {
  const Parsed parsed(text);
  const std::string all = dump(parsed.file);
  return parsed.file.has_errors ? parsed.errors() : all.substr(before, all.size() - before - after);
}

std::string declarations(const std::string& text) { return part_of_tree(text, 0, 1); }
std::string expression(const std::string& text) { return part_of_tree("const C = " + text, 9, 2); }
std::string statements(const std::string& text) { return part_of_tree("init {\n" + text + "\n}", 13, 3); }

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Parser, GroupsByPrecedence) {
  EXPECT_EQ(expression("a or b and not c == d"), "(or a (and b (not (== c d))))");
  EXPECT_EQ(expression("a < b .. c ?? d | e ^ f & g << h + i * j"),
            "(< a (.. b (?? c (| d (^ e (& f (<< g (+ h (* i j)))))))))");
  EXPECT_EQ(expression("a - b - c / d % e @ f"), "(- (- a b) (@ (% (/ c d) e) f))");
  EXPECT_EQ(expression("a ?? b ?? c"), "(?? a (?? b c))");
  EXPECT_EQ(expression("a * -b.c[0] as T as U"), "(* a (as U (as T (- (index (. c b) 0)))))");
  EXPECT_EQ(expression("not a ?? b is T and c"), "(and (not (is T (?? a b))) c)");
  EXPECT_EQ(expression("not not ~-a--b"), "(not (not (- (~ (- a)) (- b))))");
  EXPECT_EQ(expression("-5..=n+1"), "(..= (- 5) (+ n 1))");
}

TEST(Parser, RefusesChainsOfComparisons) {
  for (const char* text : {"a < b < c < d", "a == b is T", "a is T == b", "a is T is U", "a is T + 1", "0..1..2"}) {
    EXPECT_EQ(expression(text), "chained-comparison") << text;
  }
}

TEST(Parser, ReadsEachFormOfExpression) {
  EXPECT_EQ(expression("[[1, 2,], [0; N], [i for i in R]]"), "(array (array 1 2) (fill 0 N) (array-for i (in i R)))");
  EXPECT_EQ(expression("sum(a for a in r(b, _) where c for _ in D,)"),
            "(aggregate sum a (in a (call r b _) c) (in _ D))");
  EXPECT_EQ(expression("if a { 1 } else if b { 2 } else { none }"), "(if a 1 (if b 2 none))");
  EXPECT_EQ(expression("spawn K(1, if: true).in"), "(. in (spawn K 1 (: if (bool 1))))");
  EXPECT_EQ(expression("try t(spawn K) or can u(link r(a))"), "(or (try t (spawn K)) (can u (link r a)))");
}

TEST(Parser, ReadsNumbers) {
  EXPECT_EQ(expression("[1_000, 0xFF, 0b101, 007, 0x1e-3]"), "(array 1000 255 5 7 (- 30 3))");
  EXPECT_EQ(expression("[9223372036854775807, 0xFFFF_FFFF_FFFF_FFFF]"), "(array 9223372036854775807 -1)");
  EXPECT_EQ(expression("[0.25, 9223372036854.775807]"), "(array (fixed 250000) (fixed 9223372036854775807))");
  EXPECT_EQ(expression("[2f, 1.5e-3f, 1e-45f, 0e99f]"),
            "(array (float 1073741824) (float 985963430) (float 1) (float 0))");
  // Just above the middle of 1 and the next float: rounding to a double first would give 1.
  EXPECT_EQ(expression("1.00000005960464477539062500001f"), "(float 1065353217)");
  EXPECT_EQ(expression("0.5..1.5"), "(.. (fixed 500000) (fixed 1500000))");
}

TEST(Parser, ReadsStrings) {
  EXPECT_EQ(statements(R"(print "é\t\{ {a} // {if b { 1 } else { 2 }}\"")"),
            R"((print "é\u0009{ " a " // " (if b 1 2) "\""))");
  EXPECT_EQ(declarations(R"(test "{a} }" {})"), R"((test "{a} }" (block)))");
}

TEST(Parser, EndsAStatementAtALineEnd) {
  EXPECT_EQ(statements("a = b\n(c).d = 1\n[e]"), "(assign a b) (assign (. d (group c)) 1) (evaluate (array e))");
  EXPECT_EQ(statements("return\nf(); spawn K\n-1"),
            "(return) (evaluate (call f)) (evaluate (spawn K)) (evaluate (- 1))");
  EXPECT_EQ(statements("a = 1 /* one\ntwo */ b = 2"), "(assign a 1) (assign b 2)");
}

TEST(Parser, GoesOnPastALineEndWhereMoreMustFollow) {
  EXPECT_EQ(statements("a,\nb =\n1 +\n\n2, // why\n3"), "(assign a b (+ 1 2) 3)");
  EXPECT_EQ(statements("a +=\nb\n?? c\nand d\nor (e\n+ f)"), "(update + a (or (and (?? b c) d) (group (+ e f))))");
  EXPECT_EQ(statements("for a in S\nwhere b\n{\n}"), "(for (in a S b) (block))");
  EXPECT_EQ(statements("if a {}\nelse if b {}\nelse\n{}"), "(if a (block) (block (if b (block) (block))))");
  EXPECT_EQ(statements("a = if b\n{\n1\n}\nelse\n{\n2\n}"), "(assign a (if b 1 2))");
  EXPECT_EQ(statements("apply M\nto [a,\nb,]"), "(apply a b M)");
  EXPECT_EQ(statements("require a,\n\"why\""), "(require a \"why\")");
  EXPECT_EQ(declarations("conserve c = a\nexcept t,\nu,\nglobal g = 1"), "(conserve c a t u)\n(global g 1)");
}

TEST(Parser, TakesSpecialWordsAsNamesElsewhere) {
  EXPECT_EQ(statements("apply(x); apply[0] = 1; apply -= to"),
            "(evaluate (call apply x)) (assign (index apply 0) 1) (update - apply to)");
  EXPECT_EQ(statements("apply (A @ B) to [to]; apply -apply to [a]"), "(apply to (group (@ A B))) (apply a (- apply))");
  EXPECT_EQ(statements("apply(x)\nto[0] = end"), "(evaluate (call apply x)) (assign (index to 0) end)");
  EXPECT_EQ(statements("expect fault fault(); expect fault(1); expect fault"),
            "(expect-fault (call fault)) (expect (call fault 1)) (expect fault)");
  EXPECT_EQ(declarations("relation kind(unique: T, unique owned: T, owned for: T)"),
            "(relation kind (field unique T) (unique owned T) (owned for T))");
  EXPECT_EQ(declarations("kind K {\nformula: int = 1\nand: T\nor: T\nformula if = 2 }"),
            "(kind K fields (field formula int 1) (field and T) (field or T) (formula if 2))");
  EXPECT_EQ(declarations("enum Op { none\nand\nor, else, }"),
            "(enum Op (member none) (member and) (member or) (member else))");
  EXPECT_EQ(declarations("renamed to to to; renamed K.in to if"), "(renamed to to)\n(renamed K in if)");
}

TEST(Parser, ReadsEachDeclaration) {
  EXPECT_EQ(declarations("global g: [0..=9; E] = z"), "(global g (type (type (..= 0 9)) E) z)");
  EXPECT_EQ(declarations("private transaction t(p: P?,) -> 0..9 { var v: int }"),
            "(transaction private t (field p P?) (type (.. 0 9)) (block (var v int)))");
  EXPECT_EQ(declarations("enum C(a: int = 0) { b(1), c(a: 2) }"),
            "(enum C (field a int 0) (member b 1) (member c (: a 2)))");
  EXPECT_EQ(declarations("type H = int; end when a; invariant i = b; event E(); fn f() = 1; import \"x\""),
            "(type H int)\n(end-when a)\n(invariant i b)\n(event E)\n(fn f 1)\n(import \"x\")");
}

TEST(Parser, GivesDocCommentsToWhatFollows) {
  EXPECT_EQ(declarations("/// One\n// no\n///  two \n//// no\nkind K {\n/// F\nf: int }\nenum E { /// M\nm }"),
            "(kind K \"One\\n two\" fields (field f \"F\" int))\n(enum E (member m \"M\"))");
}

TEST(Parser, RecordsWhereThingsAre) {
  const Parsed parsed("formula f = -a.b[1] + (c) // why\n");
  const Expr& sum = *parsed.file.declarations[0]->value;
  const Expr& index = *sum.operands[0]->operands[0];
  EXPECT_EQ(parsed.sources.text(parsed.file.declarations[0]->span), "formula f = -a.b[1] + (c)");
  EXPECT_EQ(parsed.sources.text(sum.span), "-a.b[1] + (c)");
  EXPECT_EQ(parsed.sources.text(sum.at), "+");
  EXPECT_EQ(parsed.sources.text(index.span), "a.b[1]");
  EXPECT_EQ(parsed.sources.text(index.operands[0]->at), "b");
  EXPECT_EQ(parsed.sources.text(parsed.file.comments.at(0)), "// why");
}

TEST(Parser, KeepsNamesAndNeighboursAfterAnError) {
  const Parsed parsed("fn f(a b) = 1\ninit {\n  let x = *\n  y = (\n  z = 1\n}\nconst C = 2");
  EXPECT_EQ(parsed.errors(), "unexpected-token unexpected-token unclosed-bracket");
  EXPECT_EQ(dump(parsed.file), "(fn broken f)\n(init (block (var x (error)) (error) (assign z 1)))\n(const C 2)\n");
}

TEST(Parser, AcceptsWhatTheLanguagePromises) {
  const std::string deep = repeated("-(", 200) + "1" + repeated(" + 1", 2000) + repeated(")", 200);
  EXPECT_EQ(Parsed("init {" + repeated("if a {", 200) + "b = " + deep + repeated("}", 201)).errors(), "");
  EXPECT_EQ(Parsed("global g: " + repeated("[", 200) + "int" + repeated("; 1]", 200)).errors(), "");
  EXPECT_EQ(Parsed("const C = a" + repeated(" ?? a", 2000)).errors(), "");
}

TEST(Parser, RefusesWhatIsWellPastTheLimits) {
  constexpr int kMany = 20'000;
  for (const char* opener : {"(", "[", "f(", "a[", "if "}) {
    EXPECT_EQ(expression(repeated(opener, kMany)), "nested-too-deeply") << opener;
  }
  EXPECT_EQ(statements(repeated("if a {", kMany) + repeated("}", kMany)), "nested-too-deeply");
  EXPECT_EQ(declarations("global g: " + repeated("[", kMany)), "nested-too-deeply");
  for (const char* link : {" + a", " ?? a", ".a", "[0]", " as T"}) {
    EXPECT_EQ(expression("a" + repeated(link, kMany)), "chain-too-long") << link;
  }
  EXPECT_EQ(expression(repeated("-", kMany) + "a"), "chain-too-long");
  EXPECT_EQ(expression("sum(a" + repeated(" for a in S", kMany) + ")"), "chain-too-long");
}

TEST(Parser, GivesUpOnTextThatIsNotRel) {
  const Parsed parsed(repeated("a b\n", 20'000));
  EXPECT_EQ(parsed.errors(), "unexpected-token");
  EXPECT_LT(parsed.file.declarations.size(), 1000U);
}

TEST(Parser, EndsOnEveryPrefixOfAProgram) {
  const std::string text =
      "enum E(a: int) { b(1) }\nrelation r(owned k: K) { formula f = [1; 2] }\n"
      "action t(p: 0..=9) { apply [[1]] to [x.y]; if a { print \"{b} \\n\" } /* c */ }";
  for (size_t size = text.rfind("action") + 1; size < text.size(); ++size) {
    const Parsed parsed(text.substr(0, size));
    EXPECT_TRUE(parsed.file.has_errors) << size;
    EXPECT_LE(parsed.diagnostics.error_count(), 2) << text.substr(0, size);
  }
}

}  // namespace
}  // namespace relc::syntax
