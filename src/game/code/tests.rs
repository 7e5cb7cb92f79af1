use proptest::prelude::*;

use super::*;

fn read(file: &str, text: &str) -> Vec<Number> {
    numbers(&Source { path: file.into(), text: text.to_owned() }).unwrap()
}

/// `expected` has each number as `scope name value`, with `=` before the value if it is named.
#[track_caller]
fn check(file: &str, text: &str, expected: &[&str]) {
    let line = |number: &Number| {
        let sign = if number.is_named { "=" } else { "" };
        format!("{} {} {sign}{}", number.scope(), number.name, number.value).trim().to_owned()
    };
    assert_eq!(read(file, text).iter().map(line).collect::<Vec<_>>(), expected, "{text}");
}

#[test]
fn comments_strings_and_dead_code_hold_no_numbers() {
    for (file, dead) in [
        ("a.py", "\"\"\"\nA = 1\n\"\"\"\n'''B = 2'''\n# C = 3\nx = 'it\\'s 4'"),
        ("a.gd", "@export_range(0.0, 300.0)\nvar x = list[2] # C = 3\n\"\"\"\nA = 1\n\"\"\""),
        ("a.lua", "--[[\nA = 1\n]]\n--[==[ ]] B = 2 ]==]\nx = [[\nC = 3\n]] -- D = 4"),
        ("a.js", "/*\nA = 1\n*/ x = `\nB = 2 ${ `C = 3` }`; y = /'D = 4/; // E = 5"),
        ("a.cs", "#region It's 5\n#if false\nA = 1;\n#endif\nx = @\"c:\\\"\" B = 2;\"; y = '\"';"),
        ("a.rs", "/* /* */ A = 1; */ fn f<'a>(x: &'a str) { r#\"\" B = 2;\"#; '\"'; }"),
        ("a.cpp", "#if 0\nA = 1;\n#endif\nx = R\"(\" B = 2;)\";"),
    ] {
        check(file, &format!("{dead}\nSPEED = 130\n"), &["SPEED =130"]);
    }
}

#[test]
fn a_number_is_named_only_if_it_is_the_whole_value() {
    check(
        "a.gd",
        "const A = -3.0e2\n@export var b: float = 1_100\nvar c := A / 2\n",
        &["A =-300", "b =1100", "c 2"],
    );
    check(
        "a.gd",
        "const P = Vector2(380, -280)\nfunc f():\n\tif x: velocity.y = -9\n",
        &["P.x =380", "P.y =-280", "f velocity.y =-9"],
    );
    check(
        "a.py",
        "class A:\n  def f(self, v=1):\n    self.b = 2\nc, d = 3, 4\ne = 5 * 6\n",
        &["A.f v 1", "A.f self.b =2", "d 3", "d 4", "e 5", "e 6"],
    );
    check(
        "a.lua",
        "function A:new()\n  self.t = { run = 1, up = 2 }\nend\nlocal b = 3\n",
        &["A.self.t run =1", "A.self.t up =2", "b =3"],
    );
    check(
        "a.js",
        "const c = { g: { y: 1 }, \"s\": 2 };\nlet d = e ? f : 3;\nlet h = 4\n  * k;",
        &["c.g y =1", "c s =2", "d 3", "h 4"],
    );
    check(
        "a.cs",
        "class A : B\n{\n  public float S { get; set; } = 1f;\n  float a = 2f, b = 3;\n}",
        &["A S =1", "A a =2", "A b =3"],
    );
    check("a.h", "#define GRAVITY 0.5f\n", &["GRAVITY =0.5"]);
}

#[test]
fn a_scene_gives_its_fields_and_not_its_texts() {
    let scene = "[node name=\"A\" parent=\"B\"]\ntext = \"one\nspeed = 1\n\"\nspeed = 2\npush = Vector2(3, -4)\n";
    check("a.tscn", scene, &["B/A speed =2", "B/A push.x =3", "B/A push.y =-4"]);
    check("project.godot", "[physics]\n\n3d/default_gravity=20.0\n", &["2d/default_gravity =980"]);
}

#[test]
fn a_fraction_is_written_only_where_the_language_takes_one() {
    for (file, text, expected) in [
        ("a.py", "A = 5", Some("5.5")),
        ("a.gd", "var a = 5", Some("5.5")),
        ("a.gd", "var a: int = 5", None),
        ("a.cs", "float a = 5;", Some("5.5f")),
        ("a.cs", "float a = 5f;", Some("5.5")),
        ("a.cs", "int a = 5;", None),
        ("a.rs", "const A: i32 = 5;", None),
    ] {
        let number = &read(file, text)[0];
        let written = (!number.declared.is_whole).then(|| number.written(5.5, text));
        assert_eq!(written.as_deref(), expected, "{text}");
    }
}

#[test]
fn a_range_belongs_to_its_own_declaration() {
    let limits = |file, text| {
        read(file, text).iter().map(|number| number.declared.limits).collect::<Vec<_>>()
    };
    assert_eq!(
        limits("a.gd", "@export_range(-9, 3.5)\nvar a = 1\nvar b = 2"),
        [Some([-9.0, 3.5]), None]
    );
    assert_eq!(
        limits("a.gd", "@export_range(0, 3, 1, \"or_greater\") var a = 1"),
        [Some([0.0, f64::INFINITY])]
    );
    assert_eq!(
        limits("a.cs", "[Range(0f, 10f)] public float a = 1f; float b = 2f;"),
        [Some([0.0, 10.0]), None]
    );
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_text_is_read_or_refused_and_each_number_is_found_again(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "a", "é", " ", "\n", "\t", "=", ":", ",", ";", "1", "2.5", "-", "(", ")", "{", "}", "[", "]", "\"", "'", "`",
            "\\", "/", "*", "#", "@", "$", ".", "R", "r", "var ", "end ", "Vector2", "Range", "--- !u!", "value: ",
        ]), 0..24),
        file in prop::sample::select(vec!["a.gd", "a.py", "a.lua", "a.js", "a.cs", "a.c", "a.rs", "a.tscn", "a.unity"]),
    ) {
        let source = Source { path: file.into(), text: pieces.concat() };
        let all = numbers(&source).unwrap_or_default();
        for number in &all {
            prop_assert_eq!(find(&number.place(&source, &all), &all), Some(number));
            prop_assert!(source.text[number.span.clone()].contains(|c: char| c.is_ascii_digit()));
        }
    }
}

#[test]
fn two_insertions_at_one_place_both_stay() {
    assert_eq!(super::replaced("a", vec![(1..1, "b".to_owned()), (1..1, "c".to_owned())]), "abc");
}
