using System;
using Airglyph.Controls;
using Airglyph.Wire;

namespace Airglyph.Sharing
{
    /// <summary>The libraries from which a teacher picks the one that this board is read with.</summary>
    internal sealed class LibraryDialog : Dialog
    {
        private readonly string asked;
        private readonly Action<string> use;
        private string[] libraries;

        /// <summary><paramref name="asked"/> is the id of the request for the list.</summary>
        public LibraryDialog(string asked, Action<string> use) => (this.asked, this.use) = (asked, use);

        public override void Apply(Reply reply)
        {
            if (reply.Id == asked)
            {
                libraries = (reply as LibraryList)?.Libraries ?? Array.Empty<string>();
            }
        }

        public override void Draw(ControlCanvas canvas, in ControlState state)
        {
            string current = state.Roster.Library;
            DrawFrame(canvas, libraries == null ? "Asking the server" : "The symbols that this board recognises");
            DrawPage(canvas, libraries?.Length ?? 0, (row, index) =>
            {
                string library = libraries[index];
                Button(canvas, Cell(row, 0, Columns), library, () => use(library), lit: library == current);
            });
        }
    }
}
