using System;

namespace Airglyph.Wire
{
    /// <summary>The main thread's view of the server. No member but Dispose waits, and all are for one thread.</summary>
    public interface IServerLink : IDisposable
    {
        /// <summary>Replaced whenever it changes, so comparing references finds a change.</summary>
        LinkStatus Status { get; }

        /// <summary>Requests that were accepted by <see cref="TrySend"/> and have no answer yet.</summary>
        int Unanswered { get; }

        /// <summary>An id that this writer has never used.</summary>
        string NewId();

        /// <summary>Starts the session afresh, as under another name, once earlier requests are answered. A new snapshot follows.</summary>
        void Rejoin(Hello hello);

        /// <summary>Shows others point <paramref name="index"/> of a stroke under way. Allocates nothing; dropped while away.</summary>
        void SendLive(string stroke, int index, TimedPoint point);

        /// <summary>
        /// Queues a request, which is sent in order, again if need be, until a <see cref="Reply"/> with its id
        /// is received. Its arrays must not change afterwards. False means that the outbox is full or the link is
        /// closed: the request was not taken, and the caller must keep it or tell the writer.
        /// </summary>
        bool TrySend(Request request);

        /// <summary>The next <see cref="Welcome"/>, <see cref="BoardEvent"/> or final <see cref="Reply"/>. Allocates nothing.</summary>
        bool TryReceive(out Incoming message);
    }

    public enum LinkState
    {
        /// <summary>The first attempt is under way.</summary>
        Connecting,

        /// <summary>The server has welcomed this writer.</summary>
        Connected,

        /// <summary>The server cannot be reached or cannot store changes. Requests wait while the link tries again.</summary>
        Away,

        /// <summary>The server turned this client down, as for its version. Requests wait while the link tries again, slowly.</summary>
        Refused,

        Closed,
    }

    public sealed class LinkStatus
    {
        public LinkStatus(LinkState state, string reason = "")
        {
            State = state;
            Reason = reason;
        }

        public LinkState State { get; }

        /// <summary>For people: why the link is away or refused. Otherwise empty.</summary>
        public string Reason { get; }
    }
}
