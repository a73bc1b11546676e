//! A control's text. Its offsets count characters.

use atspi_common::Role;
use deskhand_desktop::{ControlText, Rect, Result};

use super::{
    link::{ACCESSIBLE, Link, Node, TEXT},
    reader::{INSET, rect_of},
};

/// How many controls inside a text are read.
const MOST_INSETS: usize = 2000;
const DEEPEST_INSET: usize = 32;
const LINE: u32 = 3;

impl Link {
    pub async fn selection(&self, node: &Node) -> Result<Option<String>> {
        match self.ask_one(node.call(TEXT, "GetNSelections", &())).await?.get::<i32>() {
            Some(1..) => {}
            count => return Ok(count.map(|_| String::new())),
        }
        let Some((one, other)) =
            self.ask_one(node.call(TEXT, "GetSelection", &0)).await?.get::<(i32, i32)>()
        else {
            return Ok(None);
        };
        Ok(self.ask_one(node.call(TEXT, "GetText", &(one.min(other), one.max(other)))).await?.get())
    }

    pub async fn text(&self, node: &Node) -> Result<Option<ControlText>> {
        let (role, _) = self.role_and_states(node).await?;
        let [length, caret] = self
            .ask([node.property(TEXT, "CharacterCount"), node.property(TEXT, "CaretOffset")])
            .await?;
        let Some(length) = length.property::<i32>() else { return Ok(None) };
        let mut text = ControlText { length: length.max(0) as usize, ..ControlText::default() };
        if role == Role::PasswordText {
            return Ok(Some(text));
        }
        if let Some(at) = caret.property::<i32>().filter(|it| *it >= 0) {
            // There is no character after the last, so the caret is at the end of that.
            let (is_at_end, coordinates) =
                (at >= length && at > 0, self.toolkit_of(node).await?.coordinates());
            let extents =
                node.call(TEXT, "GetCharacterExtents", &(at - i32::from(is_at_end), coordinates));
            let [line, extents] =
                self.ask([node.call(TEXT, "GetStringAtOffset", &(at, LINE)), extents]).await?;
            text.line_at_caret =
                line.get().map(|it: (String, i32, i32)| it.0.trim_end_matches(['\r', '\n']).into());
            let caret =
                |it: Rect| Rect { x: if is_at_end { it.right() } else { it.x }, width: 1, ..it };
            text.caret = rect_of(&extents).filter(|it| it.height > 0).map(caret);
        }
        text.selection = self.selection(node).await?;
        text.whole = Some(self.expanded(node, 0, &mut { MOST_INSETS }).await?);
        Ok(Some(text))
    }

    async fn expanded(&self, node: &Node, depth: usize, room: &mut usize) -> Result<String> {
        let [role, length] =
            self.ask([node.ask("GetRole"), node.property(TEXT, "CharacterCount")]).await?;
        let text =
            self.ask_one(node.call(TEXT, "GetText", &(0, length.property().unwrap_or(0)))).await?;
        let text = text
            .get::<String>()
            .filter(|_| role.role() != Some(Role::PasswordText))
            .unwrap_or_default();
        let mut parts = text.split(INSET);
        let mut whole = parts.next().unwrap_or_default().to_owned();
        for (nth, rest) in (0i32..).zip(parts) {
            if *room > 0 && depth < DEEPEST_INSET {
                *room -= 1;
                if let Some(inset) = self.inset(node, nth).await? {
                    let is_block = matches!(
                        self.ask_one(inset.ask("GetRole")).await?.role(),
                        Some(
                            Role::Paragraph
                                | Role::Heading
                                | Role::Section
                                | Role::ListItem
                                | Role::TableRow
                        )
                    );
                    whole.extend(
                        (is_block && !whole.is_empty() && !whole.ends_with('\n')).then_some('\n'),
                    );
                    whole += &Box::pin(self.expanded(&inset, depth + 1, room)).await?;
                }
            }
            whole += rest;
        }
        Ok(whole)
    }

    async fn inset(&self, node: &Node, nth: i32) -> Result<Option<Node>> {
        Ok(
            match self
                .ask_one(node.call("org.a11y.atspi.Hypertext", "GetLink", &nth))
                .await?
                .get::<Node>()
            {
                Some(link) => self
                    .ask_one(link.call("org.a11y.atspi.Hyperlink", "GetObject", &0))
                    .await?
                    .get(),
                None => self.ask_one(node.call(ACCESSIBLE, "GetChildAtIndex", &nth)).await?.get(),
            },
        )
    }
}
