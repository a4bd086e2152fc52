<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Two racks of unlike nodes, joined by one cable. two-racks.yaml adds the LogGP values. -->
<platform version="4.1">
  <zone id="room" routing="Full">
    <cluster id="east" prefix="east-" suffix="" radical="1-12" core="8" speed="20Gf"
             bw="25Gbps" lat="1us" router_id="east-switch"/>
    <cluster id="west" prefix="west-" suffix="" radical="1-12" core="16" speed="15Gf"
             bw="25Gbps" lat="1us" router_id="west-switch"/>
    <link id="aisle" bandwidth="100Gbps" latency="2us" sharing_policy="SPLITDUPLEX"/>
    <zoneRoute src="east" dst="west" gw_src="east-switch" gw_dst="west-switch">
      <link_ctn id="aisle" direction="UP"/>
    </zoneRoute>
  </zone>
</platform>
