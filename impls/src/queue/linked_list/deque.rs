//! A doubly linked deque in safe code: the nodes live in one `Vec` and link by index.

use std::fmt::{self, Debug};

/// The node that holds no value. It closes the list into a circle, so that no link is ever absent.
const END: usize = 0;

/// A doubly linked list that grows, shrinks and rotates at both ends in constant time.
///
/// ```
/// use bakeoff_impls::queue::linked_list::Deque;
///
/// let mut deque: Deque<_> = (1..=3).collect();
/// deque.rotate_left();
/// deque.push_front(4);
/// assert_eq!(deque.pop_back(), Some(1));
/// assert!(deque.iter().eq(&[4, 2, 3]));
/// ```
#[derive(Clone)]
pub struct Deque<T> {
    nodes: Vec<Node<T>>,
    /// The first of the unused nodes, which are chained by `next` up to [`END`].
    free: usize,
    len: usize,
}

#[derive(Clone)]
struct Node<T> {
    value: Option<T>,
    previous: usize,
    next: usize,
}

impl<T> Node<T> {
    const UNUSED: Self = Self {
        value: None,
        previous: END,
        next: END,
    };
}

impl<T> Deque<T> {
    /// An empty deque.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert_eq!(Deque::<u8>::new().front(), None);
    /// ```
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::UNUSED],
            free: END,
            len: 0,
        }
    }

    /// The number of elements.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert_eq!(Deque::from_iter([1, 2, 3]).len(), 3);
    /// ```
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert!(Deque::<u8>::new().is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first element.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert_eq!(Deque::from_iter([1, 2, 3]).front(), Some(&1));
    /// ```
    pub fn front(&self) -> Option<&T> {
        self.nodes[self.nodes[END].next].value.as_ref()
    }

    /// Adds an element before the first.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// let mut deque = Deque::from_iter([1, 2, 3]);
    /// deque.push_front(0);
    /// assert!(deque.iter().eq(&[0, 1, 2, 3]));
    /// ```
    pub fn push_front(&mut self, value: T) {
        self.insert_after(END, value);
    }

    /// Adds an element after the last.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// let mut deque = Deque::from_iter([1, 2, 3]);
    /// deque.push_back(4);
    /// assert!(deque.iter().eq(&[1, 2, 3, 4]));
    /// ```
    pub fn push_back(&mut self, value: T) {
        self.insert_after(self.nodes[END].previous, value);
    }

    /// Takes the first element.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert_eq!(Deque::from_iter([1, 2, 3]).pop_front(), Some(1));
    /// ```
    pub fn pop_front(&mut self) -> Option<T> {
        self.remove(self.nodes[END].next)
    }

    /// Takes the last element.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert_eq!(Deque::from_iter([1, 2, 3]).pop_back(), Some(3));
    /// ```
    pub fn pop_back(&mut self) -> Option<T> {
        self.remove(self.nodes[END].previous)
    }

    /// Moves the first element, if any, to the back.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// let mut deque = Deque::from_iter([1, 2, 3]);
    /// deque.rotate_left();
    /// assert!(deque.iter().eq(&[2, 3, 1]));
    /// ```
    pub fn rotate_left(&mut self) {
        if let Some(value) = self.pop_front() {
            self.push_back(value);
        }
    }

    /// Moves the last element, if any, to the front.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// let mut deque = Deque::from_iter([1, 2, 3]);
    /// deque.rotate_right();
    /// assert!(deque.iter().eq(&[3, 1, 2]));
    /// ```
    pub fn rotate_right(&mut self) {
        if let Some(value) = self.pop_back() {
            self.push_front(value);
        }
    }

    /// The elements from front to back.
    ///
    /// ```
    /// # use bakeoff_impls::queue::linked_list::Deque;
    /// assert!(Deque::from_iter([1, 2, 3]).iter().rev().eq(&[3, 2, 1]));
    /// ```
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        Iter {
            nodes: &self.nodes,
            front: END,
            back: END,
            left: self.len,
        }
    }

    fn insert_after(&mut self, previous: usize, value: T) {
        if self.free == END {
            self.free = self.nodes.len();
            self.nodes.push(Node::UNUSED);
        }
        let (node, next) = (self.free, self.nodes[previous].next);
        self.free = self.nodes[node].next;
        self.nodes[node] = Node {
            value: Some(value),
            previous,
            next,
        };
        self.nodes[previous].next = node;
        self.nodes[next].previous = node;
        self.len += 1;
    }

    fn remove(&mut self, node: usize) -> Option<T> {
        let value = self.nodes[node].value.take()?;
        let Node { previous, next, .. } = self.nodes[node];
        self.nodes[previous].next = next;
        self.nodes[next].previous = previous;
        self.nodes[node].next = self.free;
        self.free = node;
        self.len -= 1;
        Some(value)
    }
}

impl<T> Default for Deque<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Debug> Debug for Deque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T> FromIterator<T> for Deque<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let (mut deque, values) = (Self::new(), values.into_iter());
        deque.nodes.reserve(values.size_hint().0);
        values.for_each(|value| deque.push_back(value));
        deque
    }
}

/// `front` and `back` are the nodes last visited from each end.
struct Iter<'a, T> {
    nodes: &'a [Node<T>],
    front: usize,
    back: usize,
    left: usize,
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.left = self.left.checked_sub(1)?;
        self.front = self.nodes[self.front].next;
        self.nodes[self.front].value.as_ref()
    }
}

impl<T> DoubleEndedIterator for Iter<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        self.back = self.nodes[self.back].previous;
        self.nodes[self.back].value.as_ref()
    }
}
