using System;
using System.Linq;
using System.Text.RegularExpressions;

namespace Airglyph.Wire
{
    /// <summary>What it takes to join a server over a network.</summary>
    public sealed class JoinLink
    {
        /// <param name="address">Such as 192.168.1.20:5555.</param>
        /// <param name="code">As typed.</param>
        /// <param name="pin">The certificate's fingerprint. Without it, only the code's check characters vouch for the server.</param>
        public JoinLink(string address, string code, string pin = null) =>
            (Address, Code, Pin) = (address, JoinCode.Read(code), string.IsNullOrEmpty(pin) ? null : pin);

        public string Address { get; }

        /// <summary>Null if what was typed cannot be a code.</summary>
        public string Code { get; }

        /// <summary>64 hex digits, or null.</summary>
        public string Pin { get; }

        /// <summary>Reads https://HOST:WEBPORT/#code=CODE&amp;port=PORT&amp;pin=HEX, or gives null.</summary>
        public static JoinLink Read(string text)
        {
            // Mono's Uri accepts some fragments that it then throws on, and hosts that are empty or would split a profile's line.
            string[] parts = (text ?? "").Trim().Split('#', 2);
            if (!Uri.TryCreate(parts[0], UriKind.Absolute, out Uri uri) || uri.Scheme != Uri.UriSchemeHttps || !Regex.IsMatch(uri.Host, @"\A\S+\z"))
                return null;
            string Field(string key) => parts.ElementAtOrDefault(1)?.Split('&').Select(field => field.Split('=', 2))
                .Where(pair => pair[0] == key).Select(pair => Uri.UnescapeDataString(pair.ElementAtOrDefault(1) ?? "")).LastOrDefault();
            (string port, string pin) = (Field("port"), Field("pin"));
            if ((port != null && !TcpTransport.IsPort(port)) || (pin != null && !Regex.IsMatch(pin, @"\A[0-9a-fA-F]{64}\z")))
                return null;
            var link = new JoinLink(FormattableString.Invariant($"{uri.Host}:{port ?? (object)TcpTransport.DefaultPort}"), Field("code"), pin);
            return link.Code == null ? null : link;
        }

        /// <summary>Whether an address is meant as a join link, even a broken one, and so must not be shown.</summary>
        public static bool IsMeant(string address) =>
            address != null && (address.Contains('#', StringComparison.Ordinal) || address.Contains("code=", StringComparison.Ordinal));

        /// <summary>Leaves the code out.</summary>
        public override string ToString() => Address;
    }
}
