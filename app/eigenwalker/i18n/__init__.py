"""Text for visitors and participants. Mark it with `_` or `ngettext`, as one whole sentence.

A marked text is English wherever it is used as a string, and is translated only as it leaves in a page or a
reply. So it may be cached, or made in another thread or process, but not joined to other text.
"""

from eigenwalker.i18n.messages import N_, Message, Rounded, _, ngettext

__all__ = ["N_", "Message", "Rounded", "_", "ngettext"]
