<?xml version="1.0"?>
<config>
    <system>
        <tab id="kitchen"><label>Kitchen</label></tab>
        <section id="tea" showInDefault="1" showInWebsite="1" showInStore="1">
            <label>Tea</label>
            <tab>kitchen</tab>
            <resource>Rival_First::pots</resource>
            <group id="brew" showInDefault="1" showInWebsite="1">
                <label><![CDATA[<b>Brewing</b>]]></label>
                <field id="minutes" type="text" showInDefault="1" showInWebsite="1" showInStore="1">
                    <label>Steeping Time</label>
                    <depends><field id="kept">1</field></depends>
                </field>
                <include path="Rival_First::system/supplier.xml"/>
            </group>
            <group id="iced" extends="brew">
                <label>Iced</label>
            </group>
        </section>
    </system>
</config>
