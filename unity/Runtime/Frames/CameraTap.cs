using UnityEngine;

namespace Lookback
{
    // An image effect that changes nothing.
    [AddComponentMenu("")]
    sealed class CameraTap : MonoBehaviour
    {
        // Null in a copy that the game made of the camera.
        public FrameSink Sink { get; set; }

        void OnRenderImage(RenderTexture source, RenderTexture destination)
        {
            try
            {
                Sink?.Submit(new Frame(source) { Camera = GetComponent<Camera>() });
            }
            finally
            {
                Graphics.Blit(source, destination);
            }
        }
    }
}
