<!--
  Turnbridge for FreeSWITCH, from `turnbridge dialplan freeswitch`.
  * Save this as dialplan/default/00_turnbridge.xml in FreeSWITCH's configuration folder.
  * Change each 1000 to the person, queue or voicemail that takes over.
  * For outside callers, have their number's extension in the public context run:
      transfer 7000 XML default
  * Run:  fs_cli -x reloadxml
-->
<include>
  <!-- A call that keeps coming back to the agent ends in voicemail. -->
  <extension name="turnbridge-desk-voicemail">
    <condition field="destination_number" expression="^7000$"/>
    <condition field="${AGENT_VISITS}" expression="^III">
      <action application="answer"/>
      <action application="voicemail" data="default $${domain} 1000"/>
    </condition>
  </extension>
  <!-- Turnbridge keeps putting the watchdog off. If it is frozen or cut off, the fallback rings. -->
  <extension name="turnbridge-desk">
    <condition field="destination_number" expression="^7000$">
      <action application="export" data="AGENT_VISITS=${AGENT_VISITS}I"/>
      <action application="set" data="AGENT_CONTEXT=${context}"/>
      <action application="set" data="AGENT_FALLBACK=1000"/>
      <action application="set" data="AGENT_FAX="/>
      <action application="set" data="AGENT_RESULT="/>
      <action application="set" data="AGENT_WATCHDOG=${sched_api +5 turnbridge-${uuid} uuid_transfer ${uuid} ${AGENT_FALLBACK} XML ${AGENT_CONTEXT}}"/>
      <action application="socket" data="127.0.0.1:8084/desk async full"/>
      <action application="eval" data="${sched_del turnbridge-${uuid}}${msleep 50}"/>
      <action application="transfer" data="${AGENT_FALLBACK} XML ${AGENT_CONTEXT}"/>
    </condition>
  </extension>
</include>
