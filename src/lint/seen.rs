use std::borrow::Cow;
pub(super) struct Seen<'a>(std::collections::HashSet<Cow<'a, str>>);
impl<'a> Seen<'a> {
    pub(super) fn new(count: usize) -> Self {
        Seen(std::collections::HashSet::with_capacity(count.min(1 << 20)))
    }
    pub(super) fn insert(&mut self, text: Cow<'a, str>) -> bool {
        self.0.insert(text)
    }
}
