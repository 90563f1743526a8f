using System;
using System.Collections.Generic;
using System.Linq;
using Airglyph.Wire;
using UnityEngine;
using UnityEngine.Events;

namespace Airglyph.Engine
{
    /// <summary>
    /// What a game can react to from the Inspector. Listeners run after the board's work for the frame,
    /// so they may do anything, even disable the board.
    /// </summary>
    [Serializable]
    public sealed class WhiteboardEvents
    {
        [Tooltip("A page of candidates is shown. Gives their labels, best first.")]
        public UnityEvent<string[]> candidatesOffered = new UnityEvent<string[]>();

        [Tooltip("A clean symbol has replaced this writer's ink. Gives its label, such as op_amp.")]
        public UnityEvent<string> symbolChosen = new UnityEvent<string>();

        [Tooltip("The connection's state has changed. Gives true while the server is connected.")]
        public UnityEvent<bool> connectionChanged = new UnityEvent<bool>();

        [Tooltip("Reactions to particular symbols, such as opening a door when a switch is chosen.")]
        public List<SymbolReaction> reactions = new List<SymbolReaction>();

        private readonly Queue<Action> waiting = new Queue<Action>();

        internal void ListenTo(WhiteboardSession session)
        {
            session.CandidatesOffered += candidates =>
            {
                var labels = candidates.Select(candidate => candidate.Label).ToArray();
                waiting.Enqueue(() => candidatesOffered.Invoke(labels));
            };
            session.SymbolChosen += choice =>
            {
                waiting.Enqueue(() => symbolChosen.Invoke(choice.Label));
                foreach (var reaction in reactions.Where(reaction => reaction.Matches(choice.Label)))
                {
                    waiting.Enqueue(reaction.chosen.Invoke);
                }
            };
            session.ConnectionChanged += status =>
                waiting.Enqueue(() => connectionChanged.Invoke(status.State == LinkState.Connected));
        }

        internal void RaiseWaiting()
        {
            while (waiting.Count > 0)
            {
                waiting.Dequeue()();
            }
        }
    }

    /// <summary>An event for one symbol.</summary>
    [Serializable]
    public sealed class SymbolReaction
    {
        [Tooltip("The symbol's label in the server's library, such as resistor.")]
        public string label = "";

        [Tooltip("This writer has chosen that symbol.")]
        public UnityEvent chosen = new UnityEvent();

        internal bool Matches(string chosenLabel) => label.Trim() == chosenLabel;
    }
}
