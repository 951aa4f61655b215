// The name that the package takes from Unity's file of this name. It only has the right type.
float UnityGet2DClipping(float2 position, float4 rectangle) { return position.x - rectangle.x; }
