<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <system>
        <section id="club" showInDefault="1">
            <resource>Teahouse_Club::cards</resource>
            <group id="cards" showInDefault="1">
                <field id="enabled" showInDefault="1"/>
                <field id="title" showInDefault="1">
                    <depends><field id="enabled">1</field></depends>
                </field>
            </group>
        </section>
    </system>
</config>
