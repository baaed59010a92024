//! Keywords, and operators that are spelled as words, turned into tokens that the parser knows.

use std::sync::LazyLock;

use foldhash::HashMap;
use sqlparser::keywords::{ALL_KEYWORDS, ALL_KEYWORDS_INDEX, Keyword};
use sqlparser::tokenizer::{Token, Word};

use super::Lexeme;
use crate::sql::Dialect::{self, MySql, Postgres, Sqlite};

/// A name with no quotes. `Token::make_word` gives the same, by a search that takes several times as long.
pub(super) fn bare_word(text: &str) -> Token {
    static KEYWORDS: LazyLock<HashMap<&str, Keyword>> =
        LazyLock::new(|| ALL_KEYWORDS.iter().copied().zip(ALL_KEYWORDS_INDEX.iter().copied()).collect());
    let mut value = text.to_ascii_uppercase();
    let keyword = KEYWORDS.get(value.as_str()).copied().unwrap_or(Keyword::NoKeyword);
    value.clear();
    value.push_str(text);
    Token::Word(Word { value, quote_style: None, keyword })
}

pub(in crate::sql) fn keyword(token: &Token) -> Keyword {
    if let Token::Word(word) = token { word.keyword } else { Keyword::NoKeyword }
}

pub(in crate::sql) fn is_word(token: &Token, text: &str) -> bool {
    matches!(token, Token::Word(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case(text))
}

pub(super) fn respell(tokens: Vec<Lexeme>, dialect: Dialect) -> Vec<Lexeme> {
    if !tokens.iter().any(|lexeme| asks_for_respelling(&lexeme.token, dialect)) {
        return tokens;
    }
    let mut respelled: Vec<Lexeme> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(mut lexeme) = tokens.next() {
        // The parser knows no character set in a cast, and this one is the connection's own.
        if dialect == MySql
            && is_word(&lexeme.token, "utf8mb4")
            && matches!(respelled.as_slice(), [.., a, b] if is_word(&a.token, "CHARACTER") && is_word(&b.token, "SET"))
        {
            respelled.truncate(respelled.len() - 2);
            continue;
        }
        let previous = respelled.last().map_or(&Token::EOF, |last| &last.token);
        let next = tokens.peek().map_or(&Token::EOF, |next| &next.token);
        let negated = keyword(previous) == Keyword::NOT;
        let is_name = *previous == Token::Period || keyword(previous) == Keyword::AS;
        // `MOD` and `GLOB` are functions too.
        let is_infix = *next != Token::LParen || ends_operand(previous);
        let is_quantified = matches!(keyword(next), Keyword::ANY | Keyword::ALL | Keyword::SOME);
        let is = |text| is_word(&lexeme.token, text);
        let operator = |text: &str| Token::CustomBinaryOperator(text.to_owned());
        let (token, takes_not) = match dialect {
            _ if is_name => (lexeme.token, false),
            MySql if is("DIV") => (operator("DIV"), false),
            MySql if is("MOD") && is_infix => (operator("%"), false),
            Sqlite if is("GLOB") && is_infix => (operator(if negated { "NOT GLOB" } else { "GLOB" }), negated),
            Postgres if is_quantified && is("LIKE") && negated => (Token::ExclamationMarkDoubleTilde, true),
            Postgres if is_quantified && is("LIKE") => (Token::DoubleTilde, false),
            Postgres if is_quantified && is("ILIKE") && negated => (Token::ExclamationMarkDoubleTildeAsterisk, true),
            Postgres if is_quantified && is("ILIKE") => (Token::DoubleTildeAsterisk, false),
            Postgres | Sqlite if is("ISNULL") && *next != Token::LParen => {
                respelled.push(Lexeme::new(Token::make_keyword("IS"), lexeme.span));
                (Token::make_keyword("NULL"), false)
            }
            _ => (lexeme.token, false),
        };
        if takes_not {
            respelled.pop();
        }
        lexeme.token = token;
        respelled.push(lexeme);
    }
    respelled
}

/// Each rule of [`respell`] needs one of these words. Few queries hold one, and the rest are spared a copy.
fn asks_for_respelling(token: &Token, dialect: Dialect) -> bool {
    let words: &[&str] = match dialect {
        MySql => &["utf8mb4", "DIV", "MOD"],
        Postgres => &["ANY", "ALL", "SOME", "ISNULL"],
        Sqlite => &["GLOB", "ISNULL"],
    };
    words.iter().any(|word| is_word(token, word))
}

fn ends_operand(token: &Token) -> bool {
    match token {
        Token::Word(word) => !matches!(
            word.keyword,
            Keyword::SELECT
                | Keyword::DISTINCT
                | Keyword::WHERE
                | Keyword::HAVING
                | Keyword::ON
                | Keyword::BY
                | Keyword::AND
                | Keyword::OR
                | Keyword::NOT
                | Keyword::BETWEEN
                | Keyword::CASE
                | Keyword::WHEN
                | Keyword::THEN
                | Keyword::ELSE
                | Keyword::INTERVAL
        ),
        Token::Number(..) | Token::SingleQuotedString(_) | Token::Placeholder(_) | Token::RParen => true,
        _ => false,
    }
}

#[test]
fn a_bare_word_is_what_the_parser_would_make() {
    for word in ALL_KEYWORDS.iter().chain(&["amount", "selects", "größe"]) {
        for text in [word.to_string(), word.to_lowercase()] {
            assert_eq!(bare_word(&text), Token::make_word(&text, None));
        }
    }
}
