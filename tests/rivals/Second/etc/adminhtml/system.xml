<?xml version="1.0"?>
<config>
    <system>
        <section id="tea">
            <group id="brew">
                <field id="minutes"><label>Minutes to Steep</label></field>
            </group>
        </section>
    </system>
</config>
