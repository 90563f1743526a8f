using System.Collections.Generic;
using Airglyph.Wire;
using static System.FormattableString;

namespace Airglyph.Tests
{
    /// <summary>A link whose server is the test.</summary>
    internal sealed class FakeLink : IServerLink
    {
        private int ids;

        public LinkStatus Status { get; set; } = new LinkStatus(LinkState.Connecting);

        public int Unanswered { get; private set; }

        public bool Full { get; set; }

        public int LivePoints { get; private set; }

        public string LiveStroke { get; private set; }

        public List<Request> Sent { get; } = new List<Request>();

        public List<Hello> Hellos { get; } = new List<Hello>();

        public Queue<Incoming> Inbox { get; } = new Queue<Incoming>();

        public string NewId() => Invariant($"change-{++ids}");

        public void Rejoin(Hello hello) => Hellos.Add(hello);

        public void SendLive(string stroke, int index, TimedPoint point) => (LiveStroke, LivePoints) = (stroke, index + 1);

        public bool TrySend(Request request)
        {
            if (!Full)
            {
                Sent.Add(request);
                Unanswered++;
            }

            return !Full;
        }

        public bool TryReceive(out Incoming message)
        {
            bool any = Inbox.TryDequeue(out message);
            Unanswered -= message is Done || message is ErrorReply ? 1 : 0;
            return any;
        }

        public void Dispose() => Status = new LinkStatus(LinkState.Closed);
    }
}
