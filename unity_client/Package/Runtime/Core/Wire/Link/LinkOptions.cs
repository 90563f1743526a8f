namespace Airglyph.Wire
{
    /// <summary>The link's times, in milliseconds, and its bounds. Set them before the link is made.</summary>
    public sealed class LinkOptions
    {
        public int HeartbeatMs { get; set; } = 1000;

        /// <summary>A connection that brings no byte for this long is given up.</summary>
        public int SilenceMs { get; set; } = 5000;

        /// <summary>When a live connection brings no awaited reply, or no batch of events, for this long, the session starts afresh.</summary>
        public int ReplyMs { get; set; } = 15000;

        /// <summary>The wait after a failure. It doubles with each further one, up to <see cref="LongestRetryMs"/>.</summary>
        public int FirstRetryMs { get; set; } = 50;

        public int LongestRetryMs { get; set; } = 2000;

        /// <summary>How long Dispose goes on trying to deliver unanswered requests.</summary>
        public int LingerMs { get; set; } = 500;

        public int OutboxRequests { get; set; } = 10000;

        /// <summary>Memory for the points and images of unanswered requests. An empty outbox takes a request of any size.</summary>
        public long OutboxBytes { get; set; } = 128 << 20;

        /// <summary>With this many messages unread the link stops reading, so it holds at most one batch more and drops none.</summary>
        public int InboxMessages { get; set; } = 4096;
    }
}
