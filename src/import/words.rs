//! What the names that people give to tiles, layers and objects usually mean.

use crate::sim::Tile;

const WINNING: &str = "win won victory complete completed cleared congratulations";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Tile(Tile),
    /// A "platform", which some games let the player jump through and some do not.
    Platform,
    Mover,
    Spawn,
    /// Solid as a tile of the ground. As an object it may open, move or be only a picture.
    Prop,
    /// Something that acts on the player in a way that the lab has no rule for.
    Actor,
    /// In front of the player: scenery in most games, and the ground in some.
    Front,
    /// Something to collect. It may be what the game is about.
    Pickup,
    /// Nothing that changes how the player moves.
    Scenery,
}

/// The first row with a word of the name wins, so `spike_block` is a hazard and `coin_block` solid.
const WORDS: [(Sense, &str); 17] = [
    (
        Sense::Scenery,
        "background backdrop back bg parallax decor decoration deco decal shadow sign",
    ),
    (Sense::Actor, "enemy enemies mob monster boss npc"),
    (Sense::Prop, "trapdoor"),
    (
        Sense::Tile(Tile::Hazard),
        "hazard spike spiky lava acid kill killer killzone killbox death deathzone deadly lethal fatal \
         damage damaging danger dangerous hurt harm harmful trap saw sawblade thorn fire flame \
         laser poison pit donttouch",
    ),
    (Sense::Tile(Tile::Spring), "spring springboard jumppad launchpad bounce bouncer trampoline"),
    (Sense::Tile(Tile::Ladder), "ladder climb climbable"),
    (Sense::Mover, "movingplatform platformmoving movingblock mover elevator lift"),
    (
        Sense::Tile(Tile::OneWay),
        "oneway solidtop semisolid jumpthrough jumpthru passthrough dropthrough fallthrough",
    ),
    (
        Sense::Tile(Tile::Goal),
        "goal exit finish flagpole victory win levelend levelcomplete nextlevel",
    ),
    (Sense::Actor, "water rope vine teleport teleporter portal wind conveyor switch lever button"),
    (
        Sense::Tile(Tile::Solid),
        "solid wall ground floor ceiling terrain geometry obstacle block blocked blocking slope \
         ramp impassable collision collide collider collidable",
    ),
    (Sense::Front, "foreground front fg overlay"),
    (Sense::Prop, "dirt stone rock brick grass door gate crate box barrel"),
    (Sense::Platform, "platform"),
    (Sense::Actor, "character slime bat fly bee snail spider zombie skeleton ghost turret"),
    (
        Sense::Pickup,
        "coin gem diamond jewel key item pickup collectable collectible collection powerup chest \
         heart star fruit",
    ),
    (
        Sense::Scenery,
        "empty air none passable checkpoint savepoint camera light torch sound music particle label text \
         patrol waypoint sky cloud tree bush flower plant scenery detail art",
    ),
];

/// The words that say outright that something collides.
const COLLIDES: &str = "solid collision collide collider collidable blocked blocking impassable";

pub fn sense(name: &str) -> Option<Sense> {
    let words = words(name);
    let is_only = |known: &str| {
        words.iter().all(|word| word.starts_with(char::is_numeric) || is_one_of(word, known))
    };
    // `EnemySpawn` is not the player's, and `PlayerDeath` is no spawn.
    if mentions(&words, "player hero spawn spawner spawnpoint start entrance")
        && is_only(
            "player hero spawn spawner spawnpoint start entrance main character point position \
             pos location marker level one d",
        )
    {
        return Some(Sense::Spawn);
    }
    if mentions(&words, "end flag") && is_only("end flag level point zone area trigger") {
        return Some(Sense::Tile(Tile::Goal));
    }
    let denies =
        |pair: &[String]| is_one_of(&pair[0], "no non not") && is_one_of(&pair[1], COLLIDES);
    if words.windows(2).any(denies) {
        return Some(Sense::Scenery);
    }
    // A gentle slope's piece is nearly flat, so a project of ours gives it our own name.
    if let Some(&slope) =
        [Tile::SlopeUp, Tile::SlopeDown].iter().find(|tile| are_alike(name, tile.name()))
    {
        return Some(Sense::Tile(slope));
    }
    WORDS.iter().find(|(_, known)| mentions(&words, known)).map(|&(sense, _)| sense)
}

/// Whether a script, in Godot or in Unity, steers something sideways by the player's input.
pub fn reads_input(script: &str) -> bool {
    let code = script.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code));
    let lines =
        code.flat_map(str::lines).filter_map(|line| line.split('#').next()?.split("//").next());
    let script = lines.collect::<String>().to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| script.contains(word));
    mentions(&["input.", "inputmanager.", "inputvalue"]) && mentions(&["jump", "axis"])
}

/// Whether a number of this name says how much more the player can take.
pub fn is_health(name: &str) -> bool {
    mentions(&words(name), "life lives health hp hitpoint shield")
}

pub fn is_goal(name: &str) -> bool {
    sense(name) == Some(Sense::Tile(Tile::Goal))
}

pub fn is_enemy(name: &str) -> bool {
    mentions(&words(name), "enemy enemies mob monster boss")
}

pub fn is_dangerous(name: &str) -> bool {
    sense(name) == Some(Sense::Tile(Tile::Hazard)) || is_enemy(name)
}

/// Whether a scene's name, or a text on the screen, says that the player has lost.
pub fn tells_of_death(text: &str) -> bool {
    mentions(&words(text), "gameover death dead died lose lost fail failed defeat retry tryagain")
}

/// Whether a text on the screen says that the player has won.
pub fn tells_of_winning(text: &str) -> bool {
    mentions(&words(text), WINNING)
}

/// Whether a text on the screen, or the name of its node, says that and nothing else. A sign that says how to win does not.
pub fn announces_a_win(text: &str) -> bool {
    let others = "you youve have the level stage game text label message panel screen ui";
    let is_plain = |word: &String| is_one_of(word, WINNING) || is_one_of(word, others);
    tells_of_winning(text) && words(text).iter().all(is_plain)
}

/// Whether a text on the screen says that the player has more to do.
pub fn asks_for_more(text: &str) -> bool {
    mentions(&words(text), "need first find collect locked must missing yet")
}

/// Whether an action of this name pauses, restarts or ends the game.
pub fn leaves_play(name: &str) -> bool {
    mentions(
        &words(name),
        "pause menu quit exit restart reset reload retry respawn debug skip next cheat cancel",
    )
}

pub fn names_the_player(name: &str) -> bool {
    mentions(&words(name), "player hero")
}

/// Whether a name says only that something is in the way. In some games such a thing kills.
pub fn is_vague(name: &str) -> bool {
    mentions(&words(name), "obstacle")
}

/// Whether a name has a word that is not understood, which may change what the others say.
pub fn has_unknown_word(name: &str) -> bool {
    let is_filler =
        |word: &str| word.starts_with(char::is_numeric) || is_one_of(word, "tile layer");
    words(name).iter().any(|word| !is_filler(word) && sense(word).is_none() && !is_main_layer(word))
}

/// Whether something with this name may lead out of the room.
pub fn is_way_out(name: &str) -> bool {
    mentions(&words(name), "door doorway portal teleport teleporter gate warp")
}

pub fn is_door(name: &str) -> bool {
    mentions(&words(name), "door gate")
}

pub fn is_switch(name: &str) -> bool {
    mentions(&words(name), "switch lever button")
}

pub fn is_way_in(name: &str) -> bool {
    mentions(&words(name), "entrance entry start spawn")
}

/// Whether a name says that something collides, and nothing else.
pub fn says_collides(name: &str) -> bool {
    sense(name) == Some(Sense::Tile(Tile::Solid)) && mentions(&words(name), COLLIDES)
}

/// Whether a layer of cells with this name is the one that the game is played on.
pub fn is_main_layer(name: &str) -> bool {
    mentions(&words(name), "main level world map gameplay land")
}

/// Whether a property with this key says what kind of thing something is.
pub fn is_kind_key(key: &str) -> bool {
    mentions(&words(key), "class type kind tag")
}

/// Whether two names differ only in case and punctuation.
pub fn are_alike(a: &str, b: &str) -> bool {
    words(a).concat() == words(b).concat()
}

/// Whether a word, or two in a row when joined, is one of `known`.
fn mentions(words: &[String], known: &str) -> bool {
    let mut terms = words.iter().cloned().chain(words.windows(2).map(<[String]>::concat));
    terms.any(|term| is_one_of(&term, known))
}

fn is_one_of(word: &str, known: &str) -> bool {
    let singulars = [
        Some(word),
        word.strip_suffix('s'),
        word.strip_suffix("es").filter(|stem| stem.ends_with(['h', 'x'])),
    ];
    known.split(' ').any(|known| singulars.contains(&Some(known)))
}

/// `oneWay_Platform2` as one, way, platform and 2.
pub fn words(name: &str) -> Vec<String> {
    let characters: Vec<_> = name.chars().filter(|&c| c != '\'').take(200).collect();
    let is_one_word = |a: &char, b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let words = characters.chunk_by(is_one_word).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_that_says_nothing_else_announces_a_win() {
        for text in ["You win!", "WinText", "LEVEL COMPLETE", "You've won", "victory_screen"] {
            assert!(announces_a_win(text), "{text}");
        }
        for text in ["Collect 5 coins to win", "Not complete", "You won't", "Window", "You", ""] {
            assert!(!announces_a_win(text), "{text}");
        }
    }
}
