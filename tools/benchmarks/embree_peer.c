#include "embree_peer.h"

#include "bench.h"
#include "faces.h"

#include <embree3/rtcore.h>

struct embree_peer {
    RTCDevice device;
    RTCScene scene;
    face_list faces;
};

embree_peer *embree_create(const islet_world *world) {
    embree_peer *peer = take(1, sizeof *peer);
    peer->faces = list_faces(world);
    peer->device = rtcNewDevice("frequency_level=simd512");
    peer->scene = rtcNewScene(peer->device);
    rtcSetSceneBuildQuality(peer->scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry mesh = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_QUAD);
    size_t corners = 4 * peer->faces.count;
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               peer->faces.vertices, 0, sizeof(face_vertex), corners);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                                16, peer->faces.count);
    for (size_t i = 0; i < corners; i++)
        indices[i] = (uint32_t)i;
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(peer->scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(peer->scene);
    if (rtcGetDeviceError(peer->device) != RTC_ERROR_NONE)
        give_up("Embree cannot build its scene");
    return peer;
}

void embree_destroy(embree_peer *peer) {
    rtcReleaseScene(peer->scene);
    rtcReleaseDevice(peer->device);
    memory_free(peer->faces.vertices);
    memory_free(peer);
}

void embree_trace(const embree_peer *peer, ray_packet *rays) {
    _Alignas(64) int valid[PACKET_RAYS];
    struct RTCRayHit16 query;
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    for (int i = 0; i < PACKET_RAYS; i++) {
        query.ray.org_x[i] = rays->origin[0][i], query.ray.dir_x[i] = rays->direction[0][i];
        query.ray.org_y[i] = rays->origin[1][i], query.ray.dir_y[i] = rays->direction[1][i];
        query.ray.org_z[i] = rays->origin[2][i], query.ray.dir_z[i] = rays->direction[2][i];
        query.ray.tnear[i] = query.ray.time[i] = 0;
        query.ray.tfar[i] = INFINITY;
        query.ray.flags[i] = 0;
        query.ray.mask[i] = query.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        valid[i] = -1;
    }
    rtcIntersect16(valid, peer->scene, &context, &query);
    for (int i = 0; i < PACKET_RAYS; i++)
        rays->time[i] = query.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar[i];
}
