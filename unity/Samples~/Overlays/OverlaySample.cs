#if !LOOKBACK_DISABLE
using System;
using UnityEngine;

namespace Lookback.Samples
{
    // One layer of each kind, in every scene. Save a clip, as with the bug report sample, to see the other half.
    public sealed class OverlaySample : MonoBehaviour
    {
        // Only the player sees this dot.
        readonly Layer _dot = new()
        {
            Destination = LayerDestination.Screen,
            Shape = LayerShape.Polygon,
            Anchor = new Vector2(1, 0),
            Pivot = new Vector2(1, 0),
            Position = new Vector2(-16, 16),
            Size = new Vector2(20, 20),
            Color = Color.red,
        };

        // Only the clip has this caption.
        readonly Layer _caption = new()
        {
            Destination = LayerDestination.Clip,
            Anchor = new Vector2(0.5f, 0),
            Pivot = new Vector2(0.5f, 0),
            Text = "Internal build",
        };

        // Both have this badge, which turns under a light that does not.
        readonly Layer _badge = new()
        {
            Shape = LayerShape.Polygon,
            Sides = 6,
            Unit = LayerUnit.Heights,
            Anchor = new Vector2(1, 1),
            Pivot = new Vector2(0.5f, 0.5f),
            Position = new Vector2(-0.15f, -0.15f),
            Size = new Vector2(0.2f, 0.2f),
            Color = new Color(0.3f, 0.6f, 1),
            Lit = true,
            Bevel = 0.03f,
        };

        // The clip hides the bottom left, where a chat box might be. For one that moves, add a Redaction to it.
        readonly Layer _chat = Layer.Redaction(new Rect(0, 0.75f, 0.3f, 0.25f));

        Layer[] Layers => new[] { _chat, _dot, _caption, _badge };

        // Delete this to put the component where you want it instead.
        [RuntimeInitializeOnLoadMethod]
        static void Install() => DontDestroyOnLoad(new GameObject("Overlay sample").AddComponent<OverlaySample>().gameObject);

        void Awake() => gameObject.AddComponent<DistantLight>().transform.localRotation = Quaternion.Euler(40, 30, 0);

        void OnEnable() => Overlay.Shared.Layers.AddRange(Layers);

        void OnDisable() => Array.ForEach(Layers, layer => Overlay.Shared.Layers.Remove(layer));

        void Update()
        {
            _dot.Hidden = Time.unscaledTimeAsDouble % 1 > 0.5;
            _badge.Rotation = (float)(Time.unscaledTimeAsDouble * 30 % 360);
        }
    }
}
#endif
