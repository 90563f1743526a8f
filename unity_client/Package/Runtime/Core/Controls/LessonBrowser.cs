using System;
using Airglyph.Board;
using Airglyph.Wire;
using static System.FormattableString;

namespace Airglyph.Controls
{
    /// <summary>A list over the board of the shared lessons and this writer's habits, newest first, each with a way to forget it.</summary>
    internal sealed class LessonBrowser
    {
        private const int PageSize = 6;
        private const int Columns = 5;

        private readonly Func<string> newId;
        private readonly Func<Request, bool> send;
        private readonly string writer;
        private LessonList page;
        private ListLessons asked;
        private ListedLesson doubted;
        private string forgetting;

        /// <summary><paramref name="send"/> returns whether the request is on its way.</summary>
        public LessonBrowser(string writer, Func<string> newId, Func<Request, bool> send)
        {
            this.writer = writer;
            this.newId = newId;
            this.send = send;
        }

        public bool IsOpen { get; private set; }

        /// <summary>Rises whenever the list's look changes.</summary>
        public int Version { get; private set; }

        public void Open()
        {
            (IsOpen, page) = (true, null);
            Ask(null);
        }

        public void Apply(Incoming message)
        {
            if (!IsOpen || !(message is Reply reply))
            {
                return;
            }

            if (reply is LessonList list && reply.Id == asked?.Id)
            {
                (page, doubted) = (list, null);
                Version++;
            }
            else if (reply is ErrorReply && reply.Id == asked?.Id)
            {
                IsOpen = false;
            }
            else if (reply.Id != null && reply.Id == forgetting)
            {
                // Not sooner: a list would overtake the forgetting.
                Ask(page?.Lessons.Length > 1 ? asked?.Before : null);
            }
        }

        public void Strike(in Control control)
        {
            Version++;
            switch (control.Key)
            {
                case "Close":
                    IsOpen = false;
                    break;
                case "Newest":
                    Ask(null);
                    break;
                case "Older" when page.Lessons.Length > 0:
                    Ask(page.Lessons[page.Lessons.Length - 1].Lesson);
                    break;
                case "Yes, forget":
                    var forget = new Forget(newId(), new[] { control.Lesson.Lesson });
                    (forgetting, doubted) = (send(forget) ? forget.Id : null, null);
                    break;
                default:
                    doubted = control.Lesson;
                    break;
            }
        }

        public void Draw(ControlCanvas canvas)
        {
            canvas.Panel(Layout.Lessons);
            ListedLesson[] lessons = page?.Lessons ?? Array.Empty<ListedLesson>();
            string heading = page == null ? "Asking the server" : lessons.Length == 0 ? "Nothing has been taught yet" : "Lessons, newest first";
            canvas.Text(Cell(0, 0, Columns), heading, Paint.Muted, LabelAnchor.Left);
            for (int index = 0; index < Math.Min(PageSize, lessons.Length); index++)
            {
                DrawLesson(canvas, index + 1, lessons[index]);
            }

            Button(canvas, Cell(PageSize + 1, 0), "Newest", enabled: asked?.Before != null);
            Button(canvas, Cell(PageSize + 1, 1), "Older", enabled: lessons.Length > 0 && page.More);
            Button(canvas, Cell(PageSize + 1, Columns - 1), "Close");
        }

        private static void Button(ControlCanvas canvas, in Box box, string key, ListedLesson lesson = null, bool enabled = true) =>
            canvas.Button(new Control(box, key: key, lesson: lesson), key, enabled);

        private static Box Cell(int row, int column, int span = 1) => Layout.Cell(Layout.Lessons, row, PageSize + 2, column, Columns, span);

        private void DrawLesson(ControlCanvas canvas, int row, ListedLesson lesson)
        {
            canvas.Text(Cell(row, 0, 2), Invariant($"{lesson.Lesson}  {lesson.Label}"), Paint.Light, LabelAnchor.Left);
            canvas.Text(Cell(row, 2), lesson.Writer == null ? "everyone" : "my habit", Paint.Muted, LabelAnchor.Left);
            if (lesson == doubted)
            {
                // Cancel is where Forget was, so that a double click forgets nothing.
                Button(canvas, Cell(row, 3), "Yes, forget", lesson);
                Button(canvas, Cell(row, 4), "Cancel");
            }
            else
            {
                Button(canvas, Cell(row, 4), "Forget...", lesson);
            }
        }

        private void Ask(long? before)
        {
            asked = new ListLessons(newId()) { Writer = writer, Before = before, Count = PageSize };
            IsOpen = send(asked);
            Version++;
        }
    }
}
