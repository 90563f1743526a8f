using System;

namespace Airglyph.Rig
{
    /// <summary>A fault that the user can put right. Its message is shown without a stack trace.</summary>
    internal sealed class RigException : Exception
    {
        public RigException(string message) : base(message)
        {
        }
    }
}
