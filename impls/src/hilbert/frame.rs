//! The curve as a machine with four states, from which the lookup tables are built.
//!
//! A step is a string of base-4 digits, one for each level. Each digit picks a quadrant and turns
//! the frame in which the next digit is read.

/// How a square lies against the basic cup: a set of [`SWAP`](Self::SWAP) and [`FLIP`](Self::FLIP).
/// The two commute and undo themselves, so frames compose by XOR.
#[derive(Clone, Copy)]
pub(super) struct Frame(u8);

/// Where some digits lead.
pub(super) struct Descent {
    pub(super) x: u8,
    pub(super) y: u8,
    /// The frame of the square at `x`, `y`.
    pub(super) frame: Frame,
}

impl Frame {
    /// `x` and `y` are exchanged.
    const SWAP: u8 = 1;
    /// Both `x` and `y` are mirrored.
    const FLIP: u8 = 2;

    pub(super) const UPRIGHT: Self = Self(0);
    pub(super) const COUNT: usize = 4;

    /// The frame that is only swapped, or upright.
    pub(super) const fn transposed_if(transposed: bool) -> Self {
        Self(if transposed { Self::SWAP } else { 0 })
    }

    /// The frame whose [`index`](Self::index) is the low two bits of `index`.
    pub(super) const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u8)
    }

    pub(super) const fn index(self) -> u8 {
        self.0
    }

    pub(super) const fn is_swapped(self) -> bool {
        self.0 & Self::SWAP != 0
    }

    pub(super) const fn is_flipped(self) -> bool {
        self.0 & Self::FLIP != 0
    }

    /// Follows the low `levels` digits of `digits`, at most four, from the highest down.
    pub(super) const fn descend(self, digits: u8, mut levels: u32) -> Descent {
        let (mut x, mut y, mut frame) = (0, 0, self);
        while levels > 0 {
            levels -= 1;
            let (right, up, turn) = match digits >> (2 * levels) & 3 {
                0 => (false, false, Self::SWAP),
                1 => (false, true, 0),
                2 => (true, true, 0),
                _ => (true, false, Self::SWAP + Self::FLIP),
            };
            let (right, up) = if frame.is_swapped() {
                (up, right)
            } else {
                (right, up)
            };
            x = 2 * x + (right != frame.is_flipped()) as u8;
            y = 2 * y + (up != frame.is_flipped()) as u8;
            frame.0 ^= turn;
        }
        Descent { x, y, frame }
    }
}

/// An array whose element `$index` is `$element`: `array::from_fn` for constants.
macro_rules! tabulate {
    ([$zero:expr; $len:expr], |$index:ident| $element:expr) => {{
        let mut table = [$zero; $len];
        let mut $index = 0;
        while $index < $len {
            table[$index] = $element;
            $index += 1;
        }
        table
    }};
}

pub(super) use tabulate;
