using System.IO;
using System.Threading;

namespace Airglyph.Wire
{
    /// <summary>Opens byte streams to the server. One that adds TLS wraps another.</summary>
    public interface ITransport
    {
        /// <summary>
        /// Blocks until connected or cancelled, or throws an exception whose message is for people. The stream supports
        /// ReadTimeout and one reader beside one writer, and disposing of it from another thread frees both.
        /// </summary>
        Stream Connect(CancellationToken cancellation);
    }
}
