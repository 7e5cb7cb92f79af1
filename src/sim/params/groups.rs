//! The moves that can be turned on, and the groups that sliders come in.

use super::{PARAMS, Param, Params};
use crate::sim::Tile;

/// Declares [`Move`]. Each has a title, a line on what it is, the keys that turn it on when they
/// leave their defaults, and a way to turn it on with numbers that suit the rest of the feel.
macro_rules! moves {
    ($($name:ident: $title:literal, $feel:literal, $switches:expr, $turn_on:expr;)*) => {
        /// Something that a character can do besides running and jumping. Each is off in Tight.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Move {
            $($name,)*
        }

        impl Move {
            /// In the order of the panel.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            const fn row(self) -> Row {
                match self {
                    $(Self::$name => Row { title: $title, feel: $feel, switches: &$switches, turn_on: $turn_on },)*
                }
            }
        }
    };
}

struct Row {
    title: &'static str,
    feel: &'static str,
    switches: &'static [&'static str],
    turn_on: fn(&mut Params),
}

moves! {
    AirJump: "Air jump", "Jump again in the air", ["air_jumps"], |params| params.air_jumps = 1;
    WallJump: "Wall jump", "Jump off a wall", ["wall_jump_height"],
        |params| params.wall_jump_height = tenths(0.9 * params.jump_height);
    WallSlide: "Wall slide", "Push against a wall to fall slowly", ["wall_slide_speed", "wall_slide_gravity"],
        |params| params.wall_slide_speed = tenths(params.max_fall_speed.min(20.0) / 5.0);
    Dash: "Dash", "A short burst of speed. Landing refills it", ["dashes"], |params| params.dashes = 1;
    RunButton: "Run button", "Hold a button to run faster", ["sprint_multiplier"],
        |params| params.sprint_multiplier = 1.5;
    RunningJump: "Running jump", "The faster you run, the higher or further you jump", ["speed_jump_bonus", "jump_boost"],
        |params| params.speed_jump_bonus = tenths(params.jump_height / 4.0);
    Overspeed: "Overspeed", "Keep the extra speed from a dash or a boost for longer", ["overspeed_drag"],
        |params| params.overspeed_drag = 0.3;
    FastFall: "Fast fall", "Hold the down key to fall faster", ["fast_fall"], |params| params.fast_fall = 1.6;
    DropThrough: "Drop through", "Press down and jump to drop through a one-way floor", ["drop_through"],
        |params| params.drop_through = true;
    LedgeAssist: "Ledge assist", "If you just miss a ledge, you are lifted onto it", ["ledge_assist"],
        |params| params.ledge_assist = 0.3;
    PlatformMomentum: "Platform momentum", "A jump from a moving platform keeps the platform's speed", ["platform_momentum"],
        |params| params.platform_momentum = 1.0;
}

/// Rounded to a tenth, but never to zero, which would mean off.
fn tenths(value: f32) -> f32 {
    (value * 10.0).round().max(1.0) / 10.0
}

impl Move {
    /// What a level's `needs` and a sentence call it.
    pub fn name(self) -> String {
        self.row().title.to_lowercase()
    }

    /// The move with this name, in any letter case and with any marks between its words.
    pub fn named(name: &str) -> Option<Self> {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|byte| !b" -_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        Self::ALL.iter().copied().find(|own| letters(own.row().title).eq(letters(name)))
    }

    /// "wall jump and dash".
    pub fn list(moves: &[Self]) -> String {
        moves.iter().map(|own| own.name()).collect::<Vec<_>>().join(" and ")
    }

    /// What it is, in one line.
    pub fn feel(self) -> &'static str {
        self.row().feel
    }

    /// Whether `param` is one of those that say whether it is on.
    pub fn has_switch(self, param: Param) -> bool {
        self.row().switches.contains(&param.key)
    }

    pub fn switches(self) -> impl Iterator<Item = Param> {
        PARAMS.iter().filter(move |param| self.has_switch(param))
    }

    pub fn is_on(self, params: &Params) -> bool {
        self.switches().any(|param| params.changes(&Params::TIGHT, param))
    }

    pub fn turn_on(self, params: &mut Params) {
        (self.row().turn_on)(params);
    }

    pub fn turn_off(self, params: &mut Params) {
        self.switches().for_each(|param| params.copy(param, &Params::TIGHT));
    }
}

/// Sliders that stand together in the panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Run,
    Jump,
    ApexHang,
    JumpCut,
    Forgiveness,
    Body,
    Move(Move),
    Ladders,
    Springs,
    Slopes,
    /// Settings of the lab, under this title.
    Settings(&'static str),
}

impl Group {
    /// The groups of parameters, in the order of the panel.
    pub fn all() -> impl Iterator<Item = Self> {
        let basic =
            [Self::Run, Self::Jump, Self::ApexHang, Self::JumpCut, Self::Forgiveness, Self::Body];
        let moves = Move::ALL.iter().copied().map(Self::Move);
        basic.into_iter().chain(moves).chain([Self::Ladders, Self::Springs, Self::Slopes])
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Run => "Run",
            Self::Jump => "Jump",
            Self::ApexHang => "Apex hang",
            Self::JumpCut => "Jump cut",
            Self::Forgiveness => "Forgiveness",
            Self::Body => "Body",
            Self::Move(own) => own.row().title,
            Self::Ladders => "Ladders",
            Self::Springs => "Springs",
            Self::Slopes => "Slopes",
            Self::Settings(title) => title,
        }
    }

    pub fn as_move(self) -> Option<Move> {
        if let Self::Move(own) = self { Some(own) } else { None }
    }

    /// The tiles on which it acts, if it acts only on some.
    pub fn tiles(self) -> Option<&'static [Tile]> {
        match self {
            Self::Ladders => Some(&[Tile::Ladder]),
            Self::Springs => Some(&[Tile::Spring]),
            Self::Slopes => Some(&[Tile::SlopeUp, Tile::SlopeDown]),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Controller;

    #[test]
    fn every_parameter_has_a_place_in_the_panel() {
        assert!(PARAMS.iter().all(|param| Group::all().any(|group| group == param.group)));
    }

    #[test]
    fn each_move_is_off_in_tight_and_turns_on_and_off() {
        for own in Move::ALL {
            let mut params = Params::TIGHT;
            assert!(!own.is_on(&params), "{own:?}");
            own.turn_on(&mut params);
            assert!(own.is_on(&params) && Controller::new(params).is_ok(), "{own:?}");
            own.turn_off(&mut params);
            assert_eq!(params, Params::TIGHT);
        }
    }
}
